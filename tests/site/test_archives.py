import io
import os
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest

from pca_lda_course import course, notebooks
from pca_lda_course.contents import LESSONS, NOTEBOOKS, PROGRESS

SECRET = "zanzibar"
PRIVATE_PATHS = [
    "homework/exam.md",
    "data/patients.csv",
    "docs/my-notes.md",
    "notebooks/scratch.ipynb",
    "helpers/.ipynb_checkpoints/pca-checkpoint.py",
]


@pytest.fixture(scope="module")
def archive(import_site_module, tmp_path_factory):
    """The course's download, made from a checkout in which a learner has worked."""
    root = tmp_path_factory.mktemp("checkout")
    ignore_filter = shutil.ignore_patterns(".git", ".venv", "*cache*", "html", "tests", "train.*")
    shutil.copytree(course.SOURCE_DIRECTORY, root, ignore=ignore_filter, dirs_exist_ok=True)
    for name in PRIVATE_PATHS:
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(SECRET)
    for name in (LESSONS[0], PROGRESS):
        notebook = notebooks.parse_notebook(course.get_lesson_path(name, root).read_bytes())
        for cell in notebooks.get_problem_cells(notebook):
            cell.source = f"# {SECRET}"
        notebooks.get_code_cells(notebook)[0].outputs = [
            nbformat.v4.new_output("stream", text=SECRET)
        ]
        nbformat.write(notebook, course.get_lesson_path(name, root))
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(course, "SOURCE_DIRECTORY", root)
        content = import_site_module("archives").create_course_archive({})
    return zipfile.ZipFile(io.BytesIO(content))


def test_course_archive_excludes_private_files(archive):
    names = archive.namelist()
    assert not [name for name in names if SECRET.encode() in archive.read(name)]
    assert not {"homework", "tests"} & {name.split("/")[1] for name in names}


def test_course_archive_installs(archive, tmp_path):
    archive.extractall(tmp_path)
    target_directory = tmp_path / "installed"
    command = [
        "pip",
        "install",
        "--no-deps",
        "--target",
        target_directory,
        tmp_path / "pca-lda-course",
    ]
    subprocess.run([sys.executable, "-m", "uv", *command, "--python", sys.executable], check=True)
    assert all(
        (target_directory / f"helpers/notebooks/{name}.ipynb").is_file() for name in NOTEBOOKS
    )
    code = "from pca_lda_course import cli, course; print(course.SOURCE_DIRECTORY)"
    environment = os.environ | {"PYTHONPATH": str(target_directory)}
    output = subprocess.check_output([sys.executable, "-P", "-c", code], env=environment, text=True)
    assert output.strip() == str(target_directory / "helpers")

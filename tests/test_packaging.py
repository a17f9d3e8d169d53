"""Build the wheel and the sdist among a learner's files, and use the wheel in a new environment."""

import ast
import importlib.metadata
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from pathlib import Path

import pytest
from uv import find_uv_bin

from pca_lda_course.contents import LESSONS, NOTEBOOKS
from pca_lda_course.course import CONTENT_DIRECTORIES

ROOT = Path(__file__).parent.parent
PRIVATE_CONTENT = b"a learner's private file"
PRIVATE_PATHS = [
    "data/train.csv",
    "data/train.csv.zip",
    "data/santander-customer-satisfaction/train.csv",
    "data/patients.xlsx",
    "docs/my-notes.md",
    "helpers/patients.csv",
    "homework/answers.py",
    "homework/exam/marking-scheme.md",
    "homework/source/pca/pca.ipynb",
    "notebooks/Untitled.ipynb",
    "notebooks/projects/the_audit-fresh.ipynb",
    "notebooks/00_start_here-fresh.ipynb",
    "notebooks/09_your_own_data_patients.ipynb",
    "notebooks/.ipynb_checkpoints/00_start_here-checkpoint.ipynb",
    "notebooks/results/patients-projection.csv",
    "results/marks.csv",
    "submissions/notebooks/00_start_here.ipynb",
    "submissions/README.md",
]


def run_command(*command, cwd, env=None):
    process = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def normalize_name(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


@pytest.fixture(scope="module")
def dist_directory(tmp_path_factory):
    """Built without .gitignore, so that only the allow-list excludes files."""
    project_directory = tmp_path_factory.mktemp("project")
    for name in ("helpers", "pca_lda_course", *CONTENT_DIRECTORIES):
        shutil.copytree(ROOT / name, project_directory / name)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, project_directory)
    for name in PRIVATE_PATHS:
        (project_directory / name).parent.mkdir(parents=True, exist_ok=True)
        (project_directory / name).write_bytes(PRIVATE_CONTENT)
    # With both flags the wheel is built from the directory, and not from the sdist.
    options = ["--wheel", "--sdist", "--python", sys.executable]
    run_command(find_uv_bin(), "build", *options, cwd=project_directory)
    return project_directory / "dist"


def test_private_files_are_not_packaged(dist_directory):
    with zipfile.ZipFile(next(dist_directory.glob("*.whl"))) as wheel:
        assert [name for name in wheel.namelist() if wheel.read(name) == PRIVATE_CONTENT] == []
    with tarfile.open(next(dist_directory.glob("*.tar.gz"))) as sdist:
        assert [
            member.name for member in sdist if sdist.extractfile(member).read() == PRIVATE_CONTENT
        ] == []


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git clone")
def test_wheel_contains_every_tracked_course_file(dist_directory):
    def list_tracked_files(*pathspecs):
        return run_command("git", "ls-files", *pathspecs, cwd=ROOT).splitlines()

    content_paths = list_tracked_files("notebooks", "data", "docs/*.md")
    expected = {f"helpers/{path}" for path in content_paths}
    expected |= {*list_tracked_files("helpers", "pca_lda_course", ":!pca_lda_course/site")}
    with zipfile.ZipFile(next(dist_directory.glob("*.whl"))) as wheel:
        assert expected - set(wheel.namelist()) == set(), "add these to pyproject.toml's `include`"
    # nbval would ignore a notebook that contents.py does not list.
    expected_paths = {f"notebooks/{name}.ipynb" for name in NOTEBOOKS}
    assert {path for path in content_paths if path.endswith(".ipynb")} == expected_paths


def test_every_imported_distribution_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"]
    requirements = [project["name"], *project["dependencies"], *extras["site"], *extras["teach"]]
    declared_names = set(map(normalize_name, [*requirements, "hatchling"]))
    modules = set()
    for path in [*ROOT.glob("helpers/**/*.py"), *ROOT.glob("pca_lda_course/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module.partition(".")[0])
    undeclared_modules = {
        module: names
        for module, names in importlib.metadata.packages_distributions().items()
        if module in modules and declared_names.isdisjoint(map(normalize_name, names))
    }
    assert "numpy" in modules and undeclared_modules == {}


def test_first_lesson_runs_from_wheel_in_clean_environment(dist_directory, tmp_path):
    uv_path, wheel_path = find_uv_bin(), next(dist_directory.glob("*.whl"))
    run_command(uv_path, "venv", "--python", sys.executable, "env", cwd=tmp_path)
    run_command(uv_path, "pip", "install", "--python", tmp_path / "env", wheel_path, cwd=tmp_path)
    executable = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin") / "pca-lda-course"
    environment = os.environ | {"JUPYTER_DATA_DIR": str(tmp_path / "jupyter")}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # uv installs no bytecode.

    # With this option JupyterLab prints its configuration and exits.
    output = run_command(executable, "--show-config", cwd=tmp_path, env=environment)
    directory = tmp_path / "pca-lda-lessons"
    assert f"files into {directory}" in output and "root_dir" in output
    assert sorted(path.name for path in directory.iterdir()) == sorted(CONTENT_DIRECTORIES)
    expected = {directory / f"notebooks/{name}.ipynb" for name in NOTEBOOKS}
    assert set(directory.rglob("*.ipynb")) == expected

    lesson_path = f"notebooks/{LESSONS[0]}.ipynb"
    output = run_command(executable, "refresh", lesson_path, cwd=directory, env=environment)
    assert output.strip() == f"refreshed {Path(lesson_path)}"

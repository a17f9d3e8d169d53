"""Install the pinned browser libraries with the user's npm and pip, and bundle the scripts."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from sphinx.errors import ExtensionError

SITE_PACKAGE_DIRECTORY = Path(__file__).parent
NPM_MANIFESTS = ("package.json", "package-lock.json")  # The lock file pins the checksums.
ENTRY_POINTS = ("page.js", "lesson.js", "search.js")
# The npm packages that are copied instead of bundled, with the files that the browser loads.
COPIED_FILES = {
    "katex": ("dist/katex.min.*", "dist/fonts/*.woff2"),
    "pyodide": ("pyodide*.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"),
}


class Download(NamedTuple):
    """A pinned file. `command` saves it in the working directory."""

    file_name: str
    sha256: str
    command: tuple[str, ...]


# The wheel's Python version and platform must be Pyodide's.
NUMPY_WHEEL = Download(
    "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    (
        *(sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"),
        *("--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14", "numpy==2.6.0"),
    ),
)


def fetch_download(download: Download, cache_directory: Path) -> Path:
    """Return the path of `download` in `cache_directory`, fetching it unless it is intact."""
    path = cache_directory / download.file_name
    if _has_checksum(path, download.sha256):
        return path
    cache_directory.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache_directory) as directory:
        _run_command(*download.command, directory=Path(directory))
        if not _has_checksum(new_path := Path(directory, download.file_name), download.sha256):
            raise ExtensionError(f"{download.file_name} does not have the pinned checksum.")
        return new_path.replace(path)


def install_npm_packages(cache_directory: Path) -> Path:
    """Return a `node_modules` directory for the lock file, running `npm ci` if there is none."""
    lock_file_content = (SITE_PACKAGE_DIRECTORY / "package-lock.json").read_bytes()
    node_modules = (
        cache_directory / f"npm-{hashlib.sha256(lock_file_content).hexdigest()[:12]}/node_modules"
    )
    if not node_modules.is_dir():
        node_modules.parent.mkdir(parents=True, exist_ok=True)
        # Renamed when complete, so that an interrupted installation is never reused.
        with tempfile.TemporaryDirectory(dir=cache_directory) as directory:
            for name in NPM_MANIFESTS:
                shutil.copy(SITE_PACKAGE_DIRECTORY / name, directory)
            options = ("--include=dev", "--ignore-scripts", "--no-audit")
            _run_command("npm", "ci", *options, directory=Path(directory))
            Path(directory, "node_modules").replace(node_modules)
    return node_modules


def read_manifest(package_directory: Path) -> dict[str, str]:
    return json.loads((package_directory / "package.json").read_bytes())


def copy_package(name: str, node_modules: Path, output_directory: Path) -> str:
    """Copy the package's `COPIED_FILES` to a new subdirectory, and return the subdirectory's name.

    The name includes the version, so that a browser's cache cannot mix two releases.
    """
    package_directory = node_modules / name
    directory_name = f"{name}-{read_manifest(package_directory)['version']}"
    for pattern in COPIED_FILES[name]:
        for path in package_directory.glob(pattern):
            target = output_directory / directory_name / path.relative_to(package_directory)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
    return directory_name


def bundle_scripts(node_modules: Path, output_directory: Path) -> set[Path]:
    """Bundle the `ENTRY_POINTS`, and return the directories of the npm packages in the bundles.

    The bundles are classic scripts, because a page that is opened from disk cannot load modules.
    """
    with tempfile.TemporaryDirectory() as directory:
        _run_command(
            *("node", str(node_modules / "esbuild/bin/esbuild")),
            *(str(SITE_PACKAGE_DIRECTORY / "scripts" / name) for name in ENTRY_POINTS),
            *("--bundle", "--minify", "--metafile=inputs.json", f"--outdir={output_directory}"),
            directory=Path(directory),
            NODE_PATH=str(node_modules),
        )
        input_paths = json.loads(Path(directory, "inputs.json").read_bytes())["inputs"]
    manifest_paths = [*node_modules.glob("*/package.json"), *node_modules.glob("@*/*/package.json")]
    return {
        manifest_path.parent
        for manifest_path in manifest_paths
        for prefix in [manifest_path.parent.relative_to(node_modules.parent).as_posix() + "/"]
        if any(prefix in path for path in input_paths)
    }


def _run_command(program: str, *arguments: str, directory: Path, **environment: str) -> None:
    if not (executable := shutil.which(program)):
        raise ExtensionError(
            f"{program} is not installed. Building the site needs Node.js 26, which includes npm."
        )
    process = subprocess.run(
        [executable, *arguments], cwd=directory, env=os.environ | environment, capture_output=True
    )
    if process.returncode:
        stderr = process.stderr.decode(errors="replace").strip()
        raise ExtensionError(f"`{' '.join([program, *arguments])}` failed:\n{stderr}")


def _has_checksum(path: Path, sha256: str) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == sha256

"""Collect the licence of each third-party work that the site distributes."""

import importlib.metadata
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from pca_lda_course.site import vendor

# Pyodide's npm package has no licence file, for itself or for what is compiled into it.
PYODIDE_LICENSES = {
    "pyodide.txt": "Pyodide, unmodified. Its source is at https://github.com/pyodide/pyodide",
    "cpython.txt": "CPython, which is part of Pyodide",
    "emscripten.txt": "Emscripten's runtime, which is part of Pyodide",
}
THEME_DISTRIBUTIONS = ("sphinx", "sphinx-book-theme", "pydata-sphinx-theme", "myst-nb")


def format_notices(npm_packages: Iterable[Path], wheel: Path, theme_scripts: Path) -> str:
    """Return the licence texts, each under a heading that names its work."""
    separator = "=" * 79
    return "\n".join(
        f"{separator}\n{title}\n{separator}\n\n{content.decode().strip()}\n"
        for title, content in _iter_licenses(npm_packages, wheel, theme_scripts)
    )


def _iter_licenses(
    npm_packages: Iterable[Path], wheel: Path, theme_scripts: Path
) -> Iterator[tuple[str, bytes]]:
    for file_name, title in PYODIDE_LICENSES.items():
        yield title, (vendor.SITE_PACKAGE_DIRECTORY / "licenses" / file_name).read_bytes()
    for directory in sorted(npm_packages):
        manifest = vendor.read_manifest(directory)
        [path] = directory.glob("licen[sc]e*", case_sensitive=False)
        yield f"{manifest['name']} {manifest['version']}", path.read_bytes()
    with zipfile.ZipFile(wheel) as archive:
        for member in archive.infolist():
            if ".dist-info/licenses/" in member.filename and not member.is_dir():
                yield member.filename, archive.read(member)
    for name in THEME_DISTRIBUTIONS:
        for file in importlib.metadata.files(name) or []:
            if ".dist-info/licenses/" in file.as_posix():
                yield file.as_posix(), file.read_binary()
    for path in sorted(theme_scripts.glob("*.LICENSE.txt")):
        yield path.name, path.read_bytes()

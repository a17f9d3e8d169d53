"""Imports go only to the same layer or a lower one, with no cycle."""

import ast
import graphlib
from pathlib import Path

ROOT = Path(__file__).parents[1]
LAYERS = [
    ["_typing", "_files", "_progress", "_lazy"],
    ["_numerics"],
    ["_base", "pca", "discriminant", "lda", "qda", "cleaning", "datasets"],
    ["compare", "permutation", "_splitting", "tables", "plots"],
    ["teaching.checker"],
    ["teaching", "own_data", "santander"],
    ["exercises"],
]
PATHS = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for package in ("helpers", "pca_lda_course")
    for path in (ROOT / package).rglob("*.py")
}


def get_layer(module):
    for index, names in enumerate(LAYERS):
        if any(f"{module}.".startswith(f"helpers.{name}.") for name in names):
            return index
    assert module.startswith("pca_lda_course"), f"{module} has no layer"
    return len(LAYERS)


def find_imports(path):
    imported_modules = set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            imported_modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            submodules = [f"{node.module}.{alias.name}" for alias in node.names]
            imported_modules |= {name if name in PATHS else node.module for name in submodules}
    return imported_modules & PATHS.keys() - {
        "helpers"
    }  # The top level only exports names, lazily.


IMPORTS = {module: find_imports(path) for module, path in PATHS.items() if module != "helpers"}


def test_no_module_imports_from_a_higher_layer():
    edges = [(module, target) for module, targets in IMPORTS.items() for target in targets]
    assert len(edges) > 100
    assert [edge for edge in edges if get_layer(edge[1]) > get_layer(edge[0])] == []


def test_imports_have_no_cycle():
    assert IMPORTS.keys() <= set(graphlib.TopologicalSorter(IMPORTS).static_order())

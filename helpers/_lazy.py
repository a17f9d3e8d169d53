"""Import a package's names on first use, so that the checker runs with NumPy alone."""

import importlib
import sys
from types import ModuleType
from typing import Any


def export_names(package_name: str, **module_by_name: str) -> None:
    """Export each name from the package, importing `module_by_name[name]` on first access."""

    class LazyPackage(ModuleType):
        def __getattr__(self, name: str) -> Any:
            if name not in module_by_name:
                raise AttributeError(f"module {package_name!r} has no attribute {name!r}")
            return getattr(importlib.import_module(f".{module_by_name[name]}", package_name), name)

        def __setattr__(self, name: str, value: Any) -> None:
            # Importing the module `compare` would otherwise hide the function of that name.
            if not (name in module_by_name and isinstance(value, ModuleType)):
                super().__setattr__(name, value)

        def __dir__(self) -> list[str]:
            return [*super().__dir__(), *module_by_name]

    vars(sys.modules[package_name])["__all__"] = list(module_by_name)
    sys.modules[package_name].__class__ = LazyPackage

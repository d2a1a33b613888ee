"""Keeps released import paths working, with a DeprecationWarning. The table of moves is data/moves.txt."""

import sys
import warnings
from collections.abc import Sequence
from functools import cache, partial
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any


def current_path(path: str) -> str:
    """Today's dotted path of a function or class."""
    module, _, name = path.rpartition(".")
    return _moves().get(f"{module}:{name}", f"{_moves().get(module, module)}:{name}").replace(":", ".")


def all_paths(path: str) -> set[str]:
    """Every dotted path that a function or class has had, given today's."""
    name = path.rpartition(".")[2]
    old_paths = (old.replace(":", ".") if ":" in old else f"{old}.{name}" for old in _moves())
    return {path, *(old for old in old_paths if current_path(old) == path)}


def install() -> None:
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, _target: object = None) -> ModuleSpec | None:
        if name not in _modules_with_moves():
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin:  # a folder that an upgrade left behind, with only __pycache__ in it, has no origin
            spec.loader = _RemainingModule(name, spec.origin)
            return spec
        return spec_from_loader(name, _MovedModule(), is_package=True)


class _RemainingModule(SourceFileLoader):
    """Loads a module that still exists, and adds the names that have left it."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["__getattr__"] = partial(_look_up, module)


class _MovedModule(Loader):
    """Makes an empty module, which gets every name from where it is now."""

    def exec_module(self, module: ModuleType) -> None:
        _warn(module.__name__, _moves()[module.__name__])
        vars(module)["__getattr__"] = partial(_look_up, module)


def _look_up(module: ModuleType, name: str) -> Any:
    owner, path = module.__name__, f"{module.__name__}.{name}"
    if name == "__all__" and isinstance(module.__loader__, _MovedModule):
        return _public_names(owner)
    # `from package import module` asks for an attribute first, and must be refused so that it goes on to import.
    is_module = path in _modules_with_moves() or PathFinder.find_spec(path, vars(module).get("__path__", []))
    if not (is_module or name.startswith("__")) and (target := current_path(path)) != path:
        home, _, new_name = target.rpartition(".")
        if hasattr(new_module := import_module(home), new_name):
            _warn(path, target)
            return getattr(new_module, new_name)
    raise AttributeError(f"module {owner!r} has no attribute {name!r}")


def _public_names(old_module: str) -> list[str]:
    kept = vars(import_module(_moves()[old_module]))
    moved = (old.partition(":")[2] for old in _moves() if old.startswith(f"{old_module}:"))
    return [name for name in (*kept, *moved) if not name.startswith("_")]


def _warn(old: str, new: str) -> None:
    warnings.warn(f"{old} has moved to {new}.", DeprecationWarning, stacklevel=3)


@cache
def _moves() -> dict[str, str]:
    lines = (Path(__file__).parent / "data" / "moves.txt").read_text(encoding="utf-8").splitlines()
    return dict(line.split() for line in lines if line and not line.startswith("#"))


@cache
def _modules_with_moves() -> frozenset[str]:
    return frozenset(old.partition(":")[0] for old in _moves())

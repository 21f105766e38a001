"""The package that bots' files are loaded into.

`multiprocessing` sends a function by its module's name, which a process that it spawns must be able to
import. Such a process learns from its environment which file a name stands for.
"""

import itertools
import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_loader
from types import ModuleType

__path__: list[str] = []
_numbers = itertools.count()


def new_module(filename: str) -> ModuleType:
    """It has a name of its own, so `random.py` hides no module and no `__main__` block runs."""
    module = ModuleType(f"{__name__}.bot_{next(_numbers)}")
    module.__file__ = filename
    sys.modules[module.__name__] = module
    os.environ[_variable(module.__name__)] = filename
    return module


def _variable(name: str) -> str:
    return f"BATTLESHIP_LOADED_{name.rpartition('.')[2].upper()}"


class _Finder:
    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        filename = os.environ.get(_variable(name)) if name.startswith(f"{__name__}.") else None
        return spec_from_loader(name, SourceFileLoader(name, filename)) if filename else None


sys.meta_path.append(_Finder())

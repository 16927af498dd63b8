"""hicdelta from Python: one function for each step, named as its tool, with the tool's options as keywords.

Each lives in `api/steps/<step>.py` and is loaded at its first use. It returns a result, which holds all that
the step found and its `settings`, and can `write` and `draw` itself. Bad input raises `InputError`.
"""

import importlib
import pkgutil
from typing import TYPE_CHECKING, Any

from hicdelta.api import steps
from hicdelta.errors import InputError as InputError

if TYPE_CHECKING:  # for editors and type checkers, which do not run __getattr__
    from hicdelta.api.reading import open_map as open_map
    from hicdelta.api.reading import read_table as read_table
    from hicdelta.api.steps.difftad import difftad as difftad
    from hicdelta.api.steps.tads import tads as tads

_MODULES = dict.fromkeys(("open_map", "read_table"), "reading") | {
    module.name: f"steps.{module.name}" for module in pkgutil.iter_modules(steps.__path__)
}
__all__ = ["InputError"]
__all__ += sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'hicdelta.api' has no attribute '{name}'")
    return getattr(importlib.import_module(f"hicdelta.api.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

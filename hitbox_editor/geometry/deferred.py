"""numpy and shapely, imported on first use.

Showing a file needs neither, and importing them would take as long as all the rest of the editor's
start-up. Modules that the window imports take them from here; any other imports them as usual.
"""

import importlib
from typing import TYPE_CHECKING, Any

__all__ = ["np", "shapely"]


class _Deferred:
    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        value = getattr(importlib.import_module(self._module), name)
        setattr(self, name, value)
        return value


if TYPE_CHECKING:
    import numpy as np
    import shapely
else:
    np, shapely = _Deferred("numpy"), _Deferred("shapely")

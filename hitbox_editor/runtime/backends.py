"""Loading the compiled back end: at once, or in a thread so that the game does not stall."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import nullcontext, suppress
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING
from warnings import warn

from .errors import HitboxError

if TYPE_CHECKING:
    from .compiled.engine import CompiledEngine
    from .store import Store

    Maker = Callable[[Store, bool], CompiledEngine]

COMPILE_FROM = 200
"""Bodies from which `backend="auto"` loads numba. Fewer cost about a millisecond a tick without it."""

_loaded: list[Maker] = []


def require_compiled() -> Maker | None:
    """The compiled back end, or None and a warning if compiling fails. Raises HitboxError without numba."""
    try:
        import_module("numba")
    except Exception as error:  # a broken numba fails in many ways, not only by ImportError
        raise HitboxError(f'backend="numba" cannot start {_advice(error)}') from error
    return _load(in_background=False)


def _load(in_background: bool) -> Maker | None:
    try:
        from .compiled.jit import stop_at_exit

        with stop_at_exit() if in_background else nullcontext():
            from .compiled.engine import CompiledEngine
    except Exception as error:
        if threading.main_thread().is_alive():  # imports can fail merely because the game is quitting
            warn(f"running in plain Python, as numba cannot compile {_advice(error)}", RuntimeWarning, 4)
        return None
    _loaded[:] = [CompiledEngine]
    return CompiledEngine


def _advice(error: Exception) -> str:
    cause = str(error).strip().partition("\n")[0]
    return f"({cause}); run: pip install numba~=0.68.0"


def compiled_if_ready() -> Maker | None:
    """The compiled back end, or None while it loads in the background and if it cannot."""
    if _loaded:
        return _loaded[0]
    _start_loading()
    return None


@cache
def _start_loading() -> None:
    # Not a daemon: the interpreter must not be torn down under the compiler. Some platforms have no threads.
    with suppress(ImportError, RuntimeError, ValueError):
        if find_spec("numba") is not None:
            threading.Thread(target=_load, args=(True,), name="hitbox-compile").start()

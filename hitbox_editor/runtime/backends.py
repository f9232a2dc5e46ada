"""Getting hold of the compiled back end: at once when it is asked for, or without stalling the game."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from .errors import HitboxError

if TYPE_CHECKING:
    from .compiled.engine import CompiledEngine
    from .store import Store

    Maker = Callable[[Store, bool], CompiledEngine]

COMPILE_FROM = 200
"""Bodies from which `backend="auto"` loads numba. Fewer cost about a millisecond a tick without it."""

_loaded: list[Maker] = []


def load_compiled() -> Maker:
    """Import numba and compile, or load from the cache. Raises HitboxError if that cannot be done."""
    try:
        from .compiled.engine import CompiledEngine
    except Exception as error:  # a broken numba fails in many ways, not only by ImportError
        cause = str(error).strip().partition("\n")[0]
        raise HitboxError(f'backend="numba" cannot start ({cause}); run: pip install numba') from error
    _loaded[:] = [CompiledEngine]
    return CompiledEngine


def compiled_if_ready() -> Maker | None:
    """The compiled back end, or None while it loads in the background and if it cannot."""
    if _loaded:
        return _loaded[0]
    _start_loading()
    return None


@cache
def _start_loading() -> None:
    from contextlib import suppress
    from importlib.util import find_spec
    from threading import Thread

    def load() -> None:
        with suppress(Exception):  # without a working numba, the game loses only speed
            from .compiled.jit import giving_up_at_exit

            with giving_up_at_exit():
                load_compiled()

    # Not a daemon: the interpreter must not be torn down under the compiler. Some platforms have no threads.
    with suppress(ImportError, RuntimeError, ValueError):
        if find_spec("numba") is not None:
            Thread(target=load, name="hitbox-compile").start()

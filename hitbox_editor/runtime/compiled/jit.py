"""How the kernels are compiled. Only the compiled back end imports this, and with it numba."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import Any, cast

import numba
from numba.core import event

if numba.config.DISABLE_JIT:
    raise ImportError("NUMBA_DISABLE_JIT is set")

Kernel = Callable[..., Any]

FLOATS, FLOAT_ROWS = numba.float64[::1], numba.float64[:, ::1]
INTS, INT_ROWS = numba.int32[::1], numba.int32[:, ::1]

index = numba.uintp
"""An index cast to this skips numba's check for counting from the end."""

# Kernels get all their memory from the caller, so numba's reference counting is switched off. That option is
# private, as is much that `simd` uses, so only numba 0.60 to 0.68 is supported.
_OPTIONS = {"error_model": "numpy", "_nrt": False}


def helper(function: Kernel) -> Kernel:
    """Compile a function into the kernels that call it. The cache watches only a kernel's own file."""
    inline = numba.njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)
    return cast(Kernel, inline(function))


def kernel(*argument_types: Any) -> Callable[[Kernel], Kernel]:
    """Compile a function now, through numba's cache where there can be one."""

    def compile_now(function: Kernel) -> Kernel:
        def compiled(cache: bool) -> Kernel:
            return cast(Kernel, numba.njit(argument_types, cache=cache, **_OPTIONS)(function))

        with suppress(Exception):
            return compiled(cache=True)
        with suppress(Exception):  # the cache is damaged, or was made under another package name: empty it
            numba.njit(cache=True)(function).recompile()
            return compiled(cache=True)
        return compiled(cache=False)  # a frozen game, or no writable folder

    return compile_now


class _ExitWatch(event.Listener):  # type: ignore[misc]
    def __init__(self) -> None:
        self._thread = threading.current_thread()

    def on_start(self, _: object) -> None:
        if threading.current_thread() is self._thread and not any(
            each.is_alive() for each in threading.enumerate() if not each.daemon and each is not self._thread
        ):
            raise SystemExit

    def on_end(self, _: object) -> None:
        pass


def stop_at_exit() -> AbstractContextManager[Any]:
    """End this thread at the compiler's next pass once the program waits for nothing else."""
    return cast(AbstractContextManager[Any], event.install_listener("numba:run_pass", _ExitWatch()))

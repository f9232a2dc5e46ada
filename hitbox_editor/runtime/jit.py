"""How the kernels are compiled. Only the compiled back end imports this, and with it numba."""

from collections.abc import Callable
from typing import Any

import numba

if numba.config.DISABLE_JIT:
    raise ImportError("NUMBA_DISABLE_JIT is set")

Kernel = Callable[..., Any]

index = numba.uintp
"""An index cast to this skips numba's check for counting from the end."""

# Kernels get all their memory from the caller, so numba's reference counting is switched off.
_OPTIONS = {"error_model": "numpy", "_nrt": False}


def helper(function: Kernel) -> Kernel:
    """Compile a function into the kernels that call it. The cache watches only a kernel's own file."""
    compiled: Kernel = numba.njit(
        forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS
    )(function)
    return compiled


def kernel(*argument_types: Any) -> Callable[[Kernel], Kernel]:
    """Compile a function now, through numba's cache where there can be one."""

    def compile_now(function: Kernel) -> Kernel:
        compiled: Kernel
        try:
            compiled = numba.njit(argument_types, cache=True, **_OPTIONS)(function)
        except Exception:  # a frozen game, no writable folder, or a damaged cache
            compiled = numba.njit(argument_types, **_OPTIONS)(function)
        return compiled

    return compile_now

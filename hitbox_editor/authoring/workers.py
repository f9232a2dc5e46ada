"""Running a function on several processes, which end with this one however that ends."""

import os
import signal
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import TypeVar

from hitbox_editor.runtime.errors import HitboxError

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


@contextmanager
def in_parallel(
    work: Callable[[_Item], _Result], items: Iterable[_Item], workers: int
) -> Iterator[Iterator[_Result]]:
    """Gives the results in the order of the items."""
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker)
    try:
        with _signals_held():
            results = pool.map(work, items)
        yield results
    except BrokenProcessPool:
        raise HitboxError("a worker process died, perhaps for lack of memory; try --jobs 1") from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _signals_held() -> Iterator[None]:
    """Holds Ctrl+C back. A process that starts meanwhile inherits that, so it cannot stop half started."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    def exit_with_parent() -> None:
        if (parent := parent_process()) is not None:
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=exit_with_parent, daemon=True).start()

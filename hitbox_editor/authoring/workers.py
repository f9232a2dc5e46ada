"""Running a function on several processes, which end with this one however that ends."""

import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context, parent_process
from threading import Thread, current_thread, main_thread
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
    """Puts off Ctrl+C and SIGTERM, since a worker that is stopped half started prints a traceback."""
    if sys.platform == "win32" or current_thread() is not main_thread():
        yield
        return
    caught: list[int] = []
    stops = (signal.SIGINT, signal.SIGTERM)
    handlers = {stop: signal.signal(stop, lambda number, _: caught.append(number)) for stop in stops}
    # A terminal sends Ctrl+C to the workers too. They inherit the mask, but not the handlers.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
    for number in caught:
        signal.raise_signal(number)


def _start_worker() -> None:
    def exit_with_parent() -> None:
        if (parent := parent_process()) is not None:
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=exit_with_parent, daemon=True).start()

"""How every long job reports its progress and is cancelled."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

_T = TypeVar("_T")

Progress = Callable[[int, int], None]
"""Called with the steps done and the steps in all. It raises `Cancelled` to stop the job."""


class Cancelled(Exception):
    """The job's result is not wanted any more."""


def reporting(items: Collection[_T], progress: Progress | None) -> Iterator[_T]:
    """Yields the items, calling `progress` before each."""
    for done, item in enumerate(items):
        if progress is not None:
            progress(done, len(items))
        yield item

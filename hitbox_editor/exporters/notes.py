"""The warnings of an export, and the renaming that an engine's rules force."""

import re
from collections.abc import Iterable, Iterator

from hitbox_editor.exporters.base import Job
from hitbox_editor.model import Point, Zone
from hitbox_editor.model.names import unique_name
from hitbox_editor.runtime.errors import brief

_MOST_LISTED = 4


def all_zones(job: Job) -> Iterator[Zone]:
    return (zone for frame in job.document.frames for zone in frame.zones)


def all_points(job: Job) -> Iterator[Point]:
    return (point for frame in job.document.frames for point in frame.points)


def note(job: Job, text: str, names: Iterable[str]) -> None:
    """Add a warning that ends in the names, if there are any."""
    _note(job, text, (brief(name) for name in names))


def clean_names(
    job: Job, why: str, names: Iterable[str], barred: str, reserved: Iterable[str] = ()
) -> list[str]:
    """The names, made distinct, with `_` for each match of the pattern `barred`. Changes are reported.

    A name that is fine as it is keeps its spelling, even if a cleaned one comes before it.
    """
    names = list(names)
    taken = set(reserved)
    result: list[str | None] = []
    for name in names:
        is_fine = name not in taken and not re.search(barred, name)
        result.append(name if is_fine else None)
        if is_fine:
            taken.add(name)
    cleaned = []
    for name, kept in zip(names, result, strict=True):
        cleaned.append(unique_name(re.sub(barred, "_", name), taken) if kept is None else kept)
        taken.add(cleaned[-1])
    changes = zip(names, cleaned, strict=True)
    _note(job, f"renamed, as {why}", (f"{brief(old)} to {brief(new)}" for old, new in changes if old != new))
    return cleaned


def _note(job: Job, text: str, items: Iterable[str]) -> None:
    distinct = list(dict.fromkeys(items))
    more = f" and {len(distinct) - _MOST_LISTED} more" if len(distinct) > _MOST_LISTED else ""
    if distinct:
        job.warnings.append(f"{text}: {', '.join(distinct[:_MOST_LISTED])}{more}")

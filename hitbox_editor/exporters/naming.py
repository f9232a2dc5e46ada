"""Renaming what an engine does not allow in a name."""

import re
from collections.abc import Iterable

from hitbox_editor.exporters.base import Job
from hitbox_editor.model.names import Names
from hitbox_editor.runtime.errors import brief


def clean_names(
    job: Job, why: str, names: Iterable[str], forbidden: str = "(?!)", reserved: Iterable[str] = ()
) -> list[str]:
    """Return the names, made distinct and with `_` for each match of `forbidden`, and warn of the changes.

    A valid name keeps its spelling, even if a cleaned one comes before it.
    """
    names, pool = list(names), Names(reserved, renumber=True)
    kept = [None if name in pool.taken or re.search(forbidden, name) else pool.take(name) for name in names]
    cleaned = [
        pool.take(re.sub(forbidden, "_", name)) if valid is None else valid
        for name, valid in zip(names, kept, strict=True)
    ]
    changes = (f"{brief(old)} to {brief(new)}" for old, new in zip(names, cleaned, strict=True) if old != new)
    job.warn(f"renamed, as {why}", changes, quote=str)
    return cleaned

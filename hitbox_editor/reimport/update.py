"""Importing art into a hitbox file that may already hold work, as `import` and `trace` do."""

import contextlib
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from hitbox_editor.art.frames import art_hash, frame_image, is_blank
from hitbox_editor.importers import Imported, with_advice
from hitbox_editor.importers.base import Cutting
from hitbox_editor.importers.naming import natural_key
from hitbox_editor.importers.opening import files_source, import_source
from hitbox_editor.importers.source import Source, source_of, with_source
from hitbox_editor.model import Document, Frame
from hitbox_editor.model.problem import Problem
from hitbox_editor.reimport.from_source import merge_import
from hitbox_editor.reimport.merge import Merged
from hitbox_editor.reimport.regrid import regridded
from hitbox_editor.reimport.snapshot import Snapshot, watched_files
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.atomic import refuse_overwriting
from hitbox_editor.storage.hitbox_file import open_document
from hitbox_editor.storage.overwrite import Claim, claim
from hitbox_editor.storage.paths import SUFFIX, absolute


@dataclass(frozen=True, slots=True)
class Update:
    document: Document
    existing: Document | None
    """What the output holds now."""
    output: Claim
    warnings: tuple[Problem, ...] = ()
    notes: list[Problem] = field(default_factory=list)
    """What has changed in the output."""
    held: frozenset[str] = frozenset()
    """The frames that stay as they are because their input could not be read."""


def import_into(
    inputs: list[Path],
    out: Path,
    grid: Cutting,
    errors: list[str] | None = None,
    *,
    tiles: bool = False,
    layers: Mapping[str, str] | None = None,
    force: bool = False,
) -> Update:
    """Returns the document to write at `out`. Raises `HitboxError`.

    With `errors`, a bad input among good ones only adds a line to it, and its work stays as it is. Work that
    was made for other art is carried over to these inputs only with `force`.
    """
    files = sorted(
        dict.fromkeys(map(absolute, inputs)),
        key=lambda path: natural_key(str(path.with_suffix("") if path.name else path)),
    )
    in_place = files == [absolute(out)] and out.name.lower().endswith(SUFFIX)
    if not in_place:
        refuse_overwriting(out, files)
    output = claim(out)
    existing = open_document(out) if in_place or (os.path.isfile(out) and out.stat().st_size) else None
    if existing and (in_place or (grid is None and _are_its_sheets(files, existing))):
        recorded = source_of(existing)
        current = with_source(existing, replace(recorded, tiles=True)) if tiles and recorded else existing
        if layers is not None and recorded:
            document, notes = with_layers(current, layers)
            return Update(document, existing, output, notes=notes)
        snapshot = Snapshot(current)
        # Tracing a hitbox file needs its images, not their source, and names each that is bad itself.
        if snapshot.errors and (errors is None or not in_place):
            raise HitboxError(snapshot.errors[0])
        document, notes = snapshot.merge_into(current)
        return Update(document, existing, output, notes=notes)

    was = ((existing and source_of(existing)) or Source(())).with_layers(layers)
    known = {*was.paths, *(existing.images() if existing else ())}
    failed: dict[Path, HitboxError] | None = None if errors is None else {}
    try:
        imported = _imported(files_source(files, grid, tiles), was, failed)
        # A bad file that never was part of the output does not go into its record.
        if failed and (strays := {path for path in files if path in failed and path not in known}):
            good = [path for path in files if path not in strays]
            imported = _imported(files_source(good, grid, tiles), was, {})
    except HitboxError as last:
        if errors is not None and failed:
            errors += [str(error) for error in failed.values() if error is not last]
        raise
    if errors is not None and failed:
        errors += map(str, failed.values())
    refuse_overwriting(out, watched_files(imported.document))
    if existing is None:
        return Update(imported.document, None, output, imported.warnings)
    held = _held_frames(existing, was, imported.document) if failed else frozenset()
    document, notes = merge_import(existing, imported.document, held)
    output.allow(lambda: _other_art(existing, imported.document, document), force)
    return Update(document, existing, output, imported.warnings, notes, held)


def _other_art(existing: Document, fresh: Document, merged: Document) -> str | None:
    """Returns an objection if the merge put hulls on new art, though their own art is still on disk."""
    set_aside = {frame.name for frame in merged.frames if frame.gone}
    annotated = [frame for frame in existing.frames if frame.is_annotated() and frame.name not in set_aside]
    images = [frame.image for frame in annotated if frame.image and os.path.exists(frame.image)]
    old_files, new_files = ({*map(os.path.realpath, watched_files(each))} for each in (existing, fresh))
    if not images or old_files & new_files:
        return None
    is_same_art = _digests(annotated) & _digests(fresh.frames)
    return None if is_same_art else f"holds the hulls of other art, {images[0]}"


def _digests(frames: Iterable[Frame]) -> set[str]:
    """Returns a digest of each readable frame's visible pixels, wherever they lie in the frame."""
    found = set()
    for frame in frames:
        with contextlib.suppress(HitboxError):
            if not is_blank(frame):
                found.add(art_hash(frame_image(frame)).partition("@")[0])
    return found


def with_layers(document: Document, roles: Mapping[str, str]) -> Merged:
    """Returns the document read again with these roles for Aseprite layers too. Raises `HitboxError`."""
    if (source := source_of(document)) is None:
        raise HitboxError("the file does not record its source; import the Aseprite file into it first")
    imported = import_source(regridded(source).with_layers(roles))
    merged, notes = merge_import(document, imported.document)
    return merged, [*imported.warnings, *notes]


def _are_its_sheets(files: list[Path], existing: Document) -> bool:
    """Returns whether the inputs are the images that the output already cuts into frames."""
    return set(files) == existing.images() and any(frame.region for frame in existing.frames)


def _imported(source: Source, was: Source, failed: dict[Path, HitboxError] | None) -> Imported:
    """Imports the source, with warnings where that looks wrong. Given no grid, recorded cuts stay."""
    same = (was.paths, was.numbered) == (source.paths, source.numbered)
    given, source = source.grid, replace(source, layers=was.layers)
    if given in (None, "auto"):
        was = regridded(was) if same or was.sheets else was
        keeps_grid = same or (was.grid == "auto" and any(map(was.names, source.paths)))
        source = replace(source, grid=given or (was.grid if keeps_grid else None), sheets=was.sheets)
    return with_advice(
        import_source(replace(source, tiles=source.tiles or (same and was.tiles)), failed), given
    )


def _held_frames(existing: Document, was: Source, fresh: Document) -> frozenset[str]:
    """Returns the names of the frames that may have come from an input that was not read."""
    images, names = fresh.images(), {frame.name for frame in fresh.frames}
    return frozenset(
        frame.name
        for frame in existing.frames
        if frame.image and (frame.image not in images or (frame.name in was.art and frame.name not in names))
    )

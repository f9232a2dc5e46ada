"""Cutting images into frames: asking how, cutting the open art again, and adding a strip to it."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from hitbox_editor.art.frames import is_blank
from hitbox_editor.art.images import read_image, read_picture
from hitbox_editor.edits.frames import drop_frames
from hitbox_editor.gui.context import Context
from hitbox_editor.importers import Grid, Imported
from hitbox_editor.importers.naming import says_tiles
from hitbox_editor.importers.opening import files_source, import_source, source_files
from hitbox_editor.importers.source import Sheet, Source, source_of
from hitbox_editor.reimport import replace_art
from hitbox_editor.runtime.errors import HitboxError

if TYPE_CHECKING:
    from hitbox_editor.gui.dialogs.grid import Offer

_SAMPLE = 16


class Declined(Exception):
    """The user wants the images as they are."""


def offers(files: Sequence[Path], keys: Mapping[Path, str] | None = None) -> dict[Path, Offer]:
    """Returns the guessed cut of each still image among the files, which may have colour `keys`."""
    from hitbox_editor.gui.dialogs.grid import Offer
    from hitbox_editor.importers.advice import packed_sprites
    from hitbox_editor.importers.grid.choice import guess_files
    from hitbox_editor.importers.grid.guess import SURE

    found = {}
    for path, guesses in guess_files(files, keys).items():
        best = guesses[0]
        packed = len(files) == 1 and best.grid is None and packed_sprites(read_image(path))
        found[path] = Offer("islands" if packed else best.grid, guesses, best.confidence < SURE)
    return found


def look_like_strips(files: Sequence[Path]) -> bool:
    """Returns whether a quarter of the files seem to need cutting, going by a sample of them."""
    sample = offers(files[:: 1 + len(files) // _SAMPLE])
    cut = sum(offer.cut is not None for offer in sample.values())
    return cut > 0 and 4 * cut >= len(sample)


def ask_for_cuts(
    ctx: Context, source: Source, offered: Mapping[Path, Offer], decline: str = ""
) -> Imported | None:
    """Imports the source with the cuts that the user picks. Returns None if cancelled; raises `Declined`."""
    from hitbox_editor.gui.dialogs.grid import GridDialog

    is_new = not source.sheets and not isinstance(source.grid, Grid)
    tiles = source.tiles or (is_new and all(says_tiles(path.stem) for path in offered))
    dialog = GridDialog(ctx.window, offered, decline, tiles)
    if not dialog.run():
        return None
    if dialog.declined:
        raise Declined
    # An image that the source's own grid cuts stays with it, as its frames are named by that.
    own = {
        path: Sheet(cut)
        for path, cut in dialog.cuts.items()
        if source.grid == "auto" or path in source.sheets or cut is None or cut != source.grid
    }
    imported = import_source(replace(source, sheets={**source.sheets, **own}, tiles=dialog.tiles.isChecked()))
    frames = imported.document.frames
    blank = {i for i, frame in enumerate(frames) if dialog.skip_empty.isChecked() and is_blank(frame)}
    if not 0 < len(blank) < len(frames):
        return imported
    return replace(imported, document=drop_frames(imported.document, blank))


def cut_into_frames(ctx: Context) -> None:
    """Asks how to cut the open image, or each image of a folder or set, and cuts it."""
    from hitbox_editor.gui.dialogs.grid import Offer

    image, source = ctx.session.frame.image, source_of(ctx.session.committed)
    if image is None:
        return
    if source is None or not source.names(image):
        # The images of a data file, or of a file without a source, are all cut: none may drop out.
        images = dict.fromkeys(frame.image for frame in ctx.session.committed.frames if frame.image)
        source = files_source(list(images))
    source = replace(source, shallow=False)
    files = source_files(source)
    keys = {
        f.image: key
        for f in ctx.session.committed.frames
        if f.image and (key := f.transparent or f.background)
    }
    offered = offers(files, keys) or {image: Offer(None)}
    for path, offer in offered.items():
        if source.cut_of(path) or path in source.sheets:
            offered[path] = replace(offer, cut=source.cut_of(path))
        elif len(files) == 1 and offer.cut is None:
            offered[path] = replace(offer, cut=Grid((min(read_picture(path).size),) * 2))
    try:
        decline = "Open as one sprite" if len(files) == 1 else ""
        imported = ask_for_cuts(ctx, replace(source, grid=source.grid or "auto"), offered, decline)
    except Declined:
        imported = import_source(files_source(files))
    if imported is not None:
        take_art(ctx, "Cut into frames", imported)


def add_strips(ctx: Context, paths: Sequence[Path]) -> None:
    """Adds images to the open document, each as an animation with its own cell size."""
    document = ctx.session.committed
    source = source_of(document)
    if source is None:
        if len(document.frames) > 1 or document.frames[0].image is None or document.frames[0].region:
            raise HitboxError(
                "this file does not say how its art is cut; use Cut the image into frames first"
            )
        source = Source((document.frames[0].image,), sheets={document.frames[0].image: Sheet(None)})
    known = source_files(source)
    if not (new := [path for path in paths if path not in known]):
        raise HitboxError(f"{paths[0].name} is in this file already")
    offered = offers(new)
    for path in new:
        read_picture(path)
    source = replace(source, shallow=source.shallow and any(map(os.path.isdir, source.paths)))
    listed = (*(known if source.numbered else source.paths), *new)
    source = replace(
        source, paths=listed, numbered=False, sheets={**source.sheets, **dict.fromkeys(new, Sheet(None))}
    )
    if imported := ask_for_cuts(ctx, source, offered) if offered else import_source(source):
        take_art(ctx, "Add strips", imported)


def take_art(ctx: Context, label: str, imported: Imported) -> None:
    """Puts the open document's work on newly imported art, as one step to undo."""
    session = ctx.session
    session.interrupt()
    unedited = session.committed is session.imported
    merged, notes = (imported.document, []) if unedited else replace_art(session.committed, imported.document)
    session.edit_document(label, lambda _: merged)
    session.set_notes([*imported.warnings, *notes])

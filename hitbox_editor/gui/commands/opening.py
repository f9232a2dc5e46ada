"""Opening images, sheets, folders and hitbox files."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from hitbox_editor.art.frames import is_blank
from hitbox_editor.art.images import IMAGE_SUFFIXES, read_image
from hitbox_editor.edits.frames import drop_frames
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.dialogs.grid import GridDialog
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.documents.watcher import reload_file
from hitbox_editor.gui.options import add_recent_file, recent_files
from hitbox_editor.gui.widgets.messages import ask, show_error
from hitbox_editor.gui.widgets.pixels import forget_art, to_qimage
from hitbox_editor.importers import (
    IMPORTERS,
    Grid,
    Imported,
    guess_grid,
    import_files,
    import_path,
    numbered_siblings,
)
from hitbox_editor.importers.naming import split_number
from hitbox_editor.importers.source import source_of
from hitbox_editor.reimport import replace_art
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.hitbox_file import file_digest, is_hitbox_file, open_document
from hitbox_editor.storage.paths import absolute, any_case, bundled, hitbox_beside
from hitbox_editor.storage.relink import relink_image

_SHEET_SUFFIXES = (".json", ".xml", ".tsx", ".tsj")


def is_sample(path: Path) -> bool:
    return path.resolve().parent == bundled("sample_sprites")


def start_folder(ctx: Context) -> Path:
    known = [ctx.session.path, *map(Path, recent_files())]
    return next((path.parent for path in known if path and path.parent.is_dir()), Path.home())


def choose_files(ctx: Context) -> None:
    every = " ".join(dict.fromkeys(pattern for importer in IMPORTERS for pattern in importer.patterns))
    filters = [
        f"Sprites, sheets and hitboxes ({every})",
        *(f"{i.label} ({' '.join(i.patterns)})" for i in IMPORTERS),
    ]
    paths = QFileDialog.getOpenFileNames(
        ctx.window, "Open", str(start_folder(ctx)), ";;".join([*filters, "All files (*)"])
    )[0]
    open_paths(ctx, [Path(path) for path in paths])


def choose_folder(ctx: Context) -> None:
    if folder := QFileDialog.getExistingDirectory(
        ctx.window, "Open a folder of frames", str(start_folder(ctx))
    ):
        open_paths(ctx, [Path(folder)])


def open_paths(ctx: Context, paths: Sequence[Path]) -> None:
    """Opens each in a tab, or numbered images as one sprite. A failure is shown and changes nothing."""
    files = [any_case(absolute(path)) or absolute(path) for path in paths]
    groups = [[file] for file in files]
    frames = [file for file in sequence_of(files[0]) if file in files] if len(files) > 1 else []
    if frames and len(frames) == len(files) and not any(hitbox_beside(file).is_file() for file in files):
        text = f"Are these {len(files)} numbered images the frames of one sprite?"
        answer = ask(ctx.window, "Open", text, "Open as frames", "Open separately")
        groups = {"Open as frames": [frames], "Open separately": groups}.get(answer, [])
    for group in groups:
        _try_to_open(ctx, group)


def _try_to_open(ctx: Context, files: list[Path]) -> None:
    try:
        _open(ctx, files)
    except HitboxError as error:
        show_error(ctx.window, "Cannot open", error)


def sequence_of(path: Path) -> list[Path]:
    """Returns the images that are numbered like this one, or none if it is alone."""
    with contextlib.suppress(HitboxError):
        if path.suffix.lower() in IMAGE_SUFFIXES and len(siblings := numbered_siblings(path)) > 1:
            return siblings
    return []


def _sequence_hitbox(path: Path) -> Path:
    """Returns the hitbox file of an image's sequence: `walk.hitbox.json` for `walk_01.png`."""
    stem = (split_number(path.stem) or ("",))[0].strip(" _-.(")
    return hitbox_beside(path.with_name(f"{stem or path.parent.name or 'frames'}{path.suffix}"))


def _open(ctx: Context, files: list[Path]) -> None:
    first = files[0]
    is_hitbox = is_hitbox_file(first)
    path = first if is_hitbox else hitbox_beside(first) if len(files) == 1 else _sequence_hitbox(first)
    if not is_hitbox and not first.exists():
        raise HitboxError(f"{first}: there is no such file")
    if not path.exists() and not is_hitbox and sequence_of(first):
        with contextlib.suppress(HitboxError):
            if first in open_document(_sequence_hitbox(first)).images():
                path = _sequence_hitbox(first)
    for session in ctx.workspace.sessions:
        if path == session.path or (session.path is None and is_sample(path) and session.title == path.name):
            ctx.workspace.switch(session)
            return
    if is_hitbox or path.is_file():
        digest = file_digest(path)
        session = Session(open_document(path), path.name, path)
        session.disk_digest = digest
        session.reload_art()
    else:
        imported = import_files(files) if len(files) > 1 else _import(ctx, first)
        if imported is None:
            return
        session = Session(imported.document, first.name if len(files) == 1 else path.name, path)
        session.notes = imported.warnings
        session.imported = imported.document
    if is_sample(path):
        session.path = session.disk_digest = None
    else:
        add_recent_file(str(path if path.is_file() else first))
    forget_art()
    ctx.workspace.add(session)
    ctx.canvas.setFocus()


def _import(ctx: Context, path: Path) -> Imported | None:
    """Imports a file. A lone image is a sheet if a data file beside it or a guessed grid says so."""
    imported = import_path(path)
    if source_of(imported.document) is not None:
        return imported
    for data in filter(None, (any_case(path.with_suffix(suffix)) for suffix in _SHEET_SUFFIXES)):
        with contextlib.suppress(HitboxError):
            if path in (sheet := import_path(data)).document.images():
                return sheet
    guess = guess_grid(read_image(path))
    return imported if guess is None else _cut(ctx, path, guess)


def _cut(ctx: Context, path: Path, guess: Grid) -> Imported | None:
    dialog = GridDialog(ctx.window, path.name, to_qimage(read_image(path)), guess)
    if not dialog.run():
        return None
    imported = import_path(path, None if dialog.uncut else dialog.grid)
    frames = imported.document.frames
    blank = {i for i, frame in enumerate(frames) if dialog.skip_empty.isChecked() and is_blank(frame)}
    if not 0 < len(blank) < len(frames):
        return imported
    return replace(imported, document=drop_frames(imported.document, blank))


def cut_into_frames(ctx: Context) -> None:
    """Asks for a grid, and cuts the open image into frames by it."""
    image, source = ctx.session.frame.image, source_of(ctx.session.committed)
    if image is not None:
        sheet = read_image(image)
        guess = (source and source.grid) or guess_grid(sheet) or Grid((min(sheet.size),) * 2)
        if (imported := _cut(ctx, image, guess)) is not None:
            _merge(ctx, "Cut into frames", imported)


def open_whole_sequence(ctx: Context) -> None:
    session = ctx.session
    if session.frame.image is not None and (files := sequence_of(session.frame.image)):
        _try_to_open(ctx, files)
        if ctx.session is not session and not session.modified:
            ctx.workspace.remove(session)


def _merge(ctx: Context, label: str, imported: Imported) -> None:
    session = ctx.session
    session.interrupt()
    unedited = session.committed is session.imported
    merged, notes = (imported.document, []) if unedited else replace_art(session.committed, imported.document)
    session.edit_document(label, lambda _: merged)
    session.set_notes([*imported.warnings, *notes])


def import_again(ctx: Context) -> None:
    """Takes the frames from another sheet or data file, keeping zones and points."""
    if path := QFileDialog.getOpenFileName(ctx.window, "Replace the art", str(start_folder(ctx)))[0]:
        if is_hitbox_file(Path(path)):
            raise HitboxError(f"{path}: is a hitbox file; choose an image or a sheet")
        if (imported := _import(ctx, absolute(path))) is not None:
            _merge(ctx, "Replace the art", imported)


def locate_image(ctx: Context) -> None:
    session, old = ctx.session, ctx.session.frame.image
    patterns = " ".join(f"*{suffix}" for suffix in (*IMAGE_SUFFIXES, ".ase", ".aseprite"))
    title = f"Locate {old.name}" if old else "Choose an image"
    if path := QFileDialog.getOpenFileName(
        ctx.window, title, str(start_folder(ctx)), f"Images ({patterns});;All files (*)"
    )[0]:
        read_image(absolute(path))
        session.edit_document("Locate image", lambda document: relink_image(document, old, absolute(path)))
        session.set_notes(())


def revert(ctx: Context) -> None:
    reload_file(ctx.session)
    ctx.workspace.tell("Reloaded from disk. Undo brings your version back.")

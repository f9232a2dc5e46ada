"""Opening images, sheets, folders and hitbox files."""

import contextlib
import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from hitbox_editor.art.images import IMAGE_SUFFIXES, read_image
from hitbox_editor.gui.commands import cutting
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.documents.watcher import reload_file
from hitbox_editor.gui.options import add_recent_file, recent_files
from hitbox_editor.gui.widgets.messages import ask, show_error
from hitbox_editor.gui.widgets.pixels import forget_art
from hitbox_editor.importers import (
    IMPORTERS,
    Imported,
    import_files,
    import_path,
    numbered_siblings,
)
from hitbox_editor.importers.beside import data_file_of
from hitbox_editor.importers.naming import natural_key, split_number
from hitbox_editor.importers.opening import files_source, source_files
from hitbox_editor.importers.source import source_of
from hitbox_editor.model.names import file_name
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.hitbox_file import file_digest, is_hitbox_file, open_document
from hitbox_editor.storage.paths import SUFFIX, absolute, any_case, bundled, hitbox_beside, stem_of
from hitbox_editor.storage.relink import relink_image

_PATTERNS = " ".join(f"*{suffix}" for suffix in (*IMAGE_SUFFIXES, ".ase", ".aseprite"))
_IMAGES = f"Images ({_PATTERNS});;All files (*)"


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
        ctx.window, "Open a folder of frames or strips", str(start_folder(ctx))
    ):
        open_paths(ctx, [Path(folder)])


def open_paths(ctx: Context, paths: Sequence[Path]) -> None:
    """Opens each in a tab, or strips or numbered images as one sprite. A failure is shown."""
    files = [any_case(absolute(path)) or absolute(path) for path in paths]
    try:
        if len(files) > 1 and _open_strips(ctx, sorted(files, key=lambda file: natural_key(file.stem))):
            return
    except HitboxError as error:
        show_error(ctx.window, "Cannot open", error)
        return
    groups = [[file] for file in files]
    frames = [file for file in sequence_of(files[0]) if file in files] if len(files) > 1 else []
    if frames and len(frames) == len(files) and not any(hitbox_beside(file).is_file() for file in files):
        text = f"Are these {len(files)} numbered images the frames of one sprite?"
        answer = ask(ctx.window, "Open", text, "Open as frames", "Open separately")
        groups = {"Open as frames": [frames], "Open separately": groups}.get(answer, [])
    for group in groups:
        _try_to_open(ctx, group)


def _open_strips(ctx: Context, files: list[Path]) -> bool:
    """Opens images as one character if some look like strips. Returns False to have them opened otherwise."""
    if any(file.suffix.lower() not in IMAGE_SUFFIXES or hitbox_beside(file).is_file() for file in files):
        return False
    if (known := _shared_hitbox(files)) is not None:
        _open(ctx, [known])
        if new := [file for file in files if file not in ctx.session.committed.images()]:
            cutting.add_strips(ctx, new)
        return True
    if not cutting.look_like_strips(files) or any(map(data_file_of, files)):
        return False
    try:
        offered = cutting.offers(files)
        imported = cutting.ask_for_cuts(ctx, files_source(files, "auto"), offered, "Open separately")
    except cutting.Declined:
        return False
    if imported is not None:
        words = {_first_word(file) for file in files}
        taken = {session.path for session in ctx.workspace.sessions}
        stem = (len(words) == 1 and words.pop()) or files[0].parent.name or "frames"
        names = (files[0].with_name(f"{stem}{f'_{n}' * (n > 1)}{SUFFIX}") for n in count(1))
        path = next(name for name in names if name not in taken and not name.exists())
        _show(ctx, _imported_session(imported, path.name, path), files[0])
    return True


def _first_word(path: Path) -> str:
    return re.split(r"[ _-]", path.stem)[0]


def _shared_hitbox(files: list[Path]) -> Path | None:
    """Returns the hitbox file of a sequence, character or folder that holds one of these images."""
    first = files[0]
    stems = (_first_word(first), first.parent.name)
    paths = [_sequence_hitbox(first), *(first.with_name(stem + SUFFIX) for stem in stems)]
    for path in dict.fromkeys([*paths, *([hitbox_beside(first.parent)] if first.parent.name else [])]):
        with contextlib.suppress(HitboxError):
            if path.is_file() and open_document(path).images().intersection(files):
                return path
    return None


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
    if not path.exists() and not is_hitbox and first.is_file():
        path = _shared_hitbox([first]) or path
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
        session = _imported_session(imported, first.name if len(files) == 1 else path.name, path)
    _show(ctx, session, first)


def _imported_session(imported: Imported, title: str, path: Path) -> Session:
    session = Session(imported.document, title, path)
    session.notes = imported.warnings
    session.imported = imported.document
    return session


def _show(ctx: Context, session: Session, first: Path) -> None:
    path = session.path or first
    if is_sample(path):
        session.path = session.disk_digest = None
    else:
        add_recent_file(str(path if path.is_file() else first))
    forget_art()
    if not any(frame.is_annotated() for frame in session.committed.frames):
        ctx.options["tool"] = "select"  # Other tools hide the offer to fit a hull.
    ctx.workspace.add(session)
    ctx.canvas.setFocus()


def _import(ctx: Context, path: Path) -> Imported | None:
    """Imports a file or a folder. Images are cut if a data file beside them or a guess says so."""
    imported = import_path(path)
    if not path.is_dir() and source_of(imported.document) is not None:
        return imported
    if not path.is_dir() and (data := data_file_of(path)):
        return data[1]
    source = files_source([path], "auto")
    files = source_files(source)
    offered = cutting.offers(files) if len(files) == 1 or cutting.look_like_strips(files) else {}
    if not any(offer.cut for offer in offered.values()):
        return imported
    try:
        return cutting.ask_for_cuts(
            ctx, source, offered, "Open uncut" if path.is_dir() else "Open as one sprite"
        )
    except cutting.Declined:
        return imported


def open_whole_sequence(ctx: Context) -> None:
    session = ctx.session
    if session.frame.image is not None and (files := sequence_of(session.frame.image)):
        _try_to_open(ctx, files)
        if ctx.session is not session and not session.modified:
            ctx.workspace.remove(session)


def choose_strips(ctx: Context) -> None:
    chosen = QFileDialog.getOpenFileNames(ctx.window, "Add strips", str(_art_folder(ctx)), _IMAGES)[0]
    if chosen:
        cutting.add_strips(ctx, [absolute(path) for path in chosen])


def _art_folder(ctx: Context) -> Path:
    return ctx.session.frame.image.parent if ctx.session.frame.image else start_folder(ctx)


def import_again(ctx: Context) -> None:
    """Takes the frames from another sheet or data file, keeping zones and points."""
    if path := QFileDialog.getOpenFileName(ctx.window, "Replace the art", str(start_folder(ctx)))[0]:
        if is_hitbox_file(Path(path)):
            raise HitboxError(f"{path}: is a hitbox file; choose an image or a sheet")
        if (imported := _import(ctx, absolute(path))) is not None:
            cutting.take_art(ctx, "Replace the art", imported)


def locate_image(ctx: Context) -> None:
    session, old = ctx.session, ctx.session.frame.image
    title = f"Locate {old.name}" if old else "Choose an image"
    if path := QFileDialog.getOpenFileName(ctx.window, title, str(start_folder(ctx)), _IMAGES)[0]:
        read_image(absolute(path))
        session.edit_document("Locate image", lambda document: relink_image(document, old, absolute(path)))
        session.set_notes(())


def revert(ctx: Context) -> None:
    reload_file(ctx.session)
    ctx.workspace.tell("Reloaded from disk. Undo brings your version back.")


def usual_path(ctx: Context) -> Path:
    """Returns the document's file, or the one that Save as would offer for it."""
    return ctx.session.path or start_folder(ctx) / (file_name(stem_of(Path(ctx.session.title))) + SUFFIX)

"""Checking, saving, exporting and drawing a document.

Checks, exporters and pictures are imported on use, so that importing art starts without numpy.
"""

from __future__ import annotations

import contextlib
import io
from pathlib import Path
from typing import TYPE_CHECKING

from hitbox_editor.art.frames import is_stale
from hitbox_editor.authoring import arguments as arg
from hitbox_editor.importers import Imported, import_path
from hitbox_editor.importers.naming import plain_animation
from hitbox_editor.lab.reach.ranges import Reach
from hitbox_editor.model import Document
from hitbox_editor.model.problem import Problem
from hitbox_editor.reimport import behind_source, watched_files
from hitbox_editor.runtime.errors import HitboxError, brief, prefix_errors
from hitbox_editor.runtime.numeric import finite
from hitbox_editor.storage import hitbox_file
from hitbox_editor.storage.atomic import refuse_overwriting
from hitbox_editor.storage.overwrite import Claim, claim
from hitbox_editor.storage.paths import as_path, stem_of

if TYPE_CHECKING:
    from hitbox_editor.exporters import Export, Options

PICTURE_SUFFIXES = (".png", ".gif")
ZOOM_RANGE = (0.01, 64)


def check(document: Document, target: str | None = None, options: Options | None = None) -> list[Problem]:
    """Returns the document's errors, warnings and notes, and with a `target` those of that format too."""
    from hitbox_editor.checks import check_document, check_notes

    return check_document(arg.document(document), *_format(target, options)) + check_notes(document)


def check_file(
    path: str | Path, target: str | None = None, options: Options | None = None
) -> tuple[Document | None, list[Problem]]:
    """Returns a hitbox file's document, or None if it does not open, and its problems."""
    from hitbox_editor.checks import check_notes, file

    document, problems = file.check_file(as_path(path), *_format(target, options))
    return document, [*behind_source(document), *problems, *check_notes(document)] if document else problems


def _format(target: str | None, options: Options | None) -> tuple[str | None, Options]:
    if target is None and options:
        raise HitboxError("options need a target")
    return None if target is None else arg.text(target, "target"), arg.mapping(options, "options")


def save_document(document: Document, path: str | Path) -> None:
    """Writes a hitbox file atomically, and never over the art or the sheet that it came from."""
    refuse_overwriting(as_path(path), watched_files(arg.document(document)))
    hitbox_file.save_document(document, path)


def export_document(
    document: Document,
    target: str,
    path: str | Path,
    options: Options | None = None,
    *,
    source: str | Path | None = None,
    force: bool = False,
) -> Export:
    """Writes the document in an engine's format, and returns the files written and the warnings.

    It never writes over the art, the sheet or `source`, the hitbox file that the document came from,
    and over a file that is not an earlier export only with `force`.
    """
    from hitbox_editor import exporters

    refuse_overwriting(as_path(path), watched_files(arg.document(document)))
    target, options = arg.text(target, "target"), arg.mapping(options, "options")
    return exporters.export_document(document, target, path, options, source=source, force=force)


def render(
    source: Document | Reach | str | Path,
    path: str | Path,
    *,
    animation: str | None = None,
    zoom: float | None = None,
    force: bool = False,
) -> list[Problem]:
    """Draws a document or a file with its zones, as a PNG contact sheet or a GIF. Returns the warnings.

    The result of `reach` is drawn as a PNG chart.
    A file that is not an earlier picture is replaced only with `force`.
    """
    path = as_path(path)
    if path.suffix.lower() not in PICTURE_SUFFIXES:
        raise arg.wrong("path", "a .png or a .gif", str(path))
    if zoom is not None and not ZOOM_RANGE[0] <= finite(zoom, "zoom") <= ZOOM_RANGE[1]:
        raise arg.wrong("zoom", "from {} to {}".format(*ZOOM_RANGE), zoom)
    if isinstance(source, Reach):
        return _render_reach(source, path, animation, zoom, force)
    file = None if isinstance(source, Document) else as_path(source)
    imported = import_path(file) if file else Imported(arg.document(source))
    output = _claim_picture(path, [*filter(None, [file]), *imported.document.images()], force)
    with prefix_errors(file) if file else contextlib.nullcontext():
        data, stale = _picture(imported.document, stem_of(file or path), path.suffix.lower(), animation, zoom)
    output.write(data)
    warnings = list(imported.warnings)
    if stale:
        more = f" and {len(stale) - 1:,} more" if len(stale) > 1 else ""
        changed = f"{file or path}: the art has changed under the hull of {brief(stale[0])}{more}"
        warnings.append(Problem("warning", "stale", changed))
    return warnings


def _claim_picture(path: Path, inputs: list[Path], force: bool) -> Claim:
    from hitbox_editor.pictures.recognise import is_rendered

    refuse_overwriting(path, inputs)
    output = claim(path)
    output.allow(lambda: None if is_rendered(path) else "is not a picture that render drew", force)
    return output


def _render_reach(
    reach: Reach, path: Path, animation: str | None, zoom: float | None, force: bool
) -> list[Problem]:
    from hitbox_editor.lab.reach.picture import reach_picture

    if path.suffix.lower() != ".png" or animation is not None:
        raise HitboxError("a reach chart is a .png, of the animation that was measured")
    images = [*reach.matchup.attacker.images(), *filter(None, [reach.matchup.pose.image])]
    output, buffer = _claim_picture(path, images, force), io.BytesIO()
    reach_picture(reach, zoom).save(buffer, "PNG")
    output.write(buffer.getvalue())
    return []


def _picture(
    document: Document, title: str, suffix: str, name: str | None, zoom: float | None
) -> tuple[bytes, list[str]]:
    """Returns the encoded picture, and the names of the stale frames in it."""
    from hitbox_editor.pictures import contact_sheet, gif_bytes

    frames, animations = list(document.frames), list(document.animations)
    if name is not None:
        animations = [animation for animation in animations if animation.name == name]
        if not animations:
            known = ", ".join(brief(animation.name) for animation in document.animations[:20]) or "none"
            raise HitboxError(f"has no animation {brief(name)}; it has {known}")
        frames, title = [frames[index] for index in dict.fromkeys(animations[0].frames)], f"{title}: {name}"
    if suffix == ".gif":
        data = gif_bytes(document.frames, animations or [plain_animation(title, range(len(frames)))], zoom)
    else:
        buffer = io.BytesIO()
        contact_sheet(frames, title, zoom, animations if name is None else ()).save(buffer, "PNG")
        data = buffer.getvalue()
    return data, [frame.name for frame in frames if is_stale(frame)]

"""`hitbox-editor render`."""

import io
from pathlib import Path

import click

from hitbox_editor.art.frames import is_stale
from hitbox_editor.cli.common import PATH, report_warning, say
from hitbox_editor.importers import import_path
from hitbox_editor.importers.naming import plain_animation
from hitbox_editor.pictures import contact_sheet, gif_bytes
from hitbox_editor.runtime.errors import HitboxError, brief
from hitbox_editor.storage.atomic import refuse_overwriting, write_atomic
from hitbox_editor.storage.paths import stem_of


@click.command("render")
@click.argument("file", type=PATH)
@click.option("-o", "--output", metavar="OUT", required=True, type=PATH, help="A .png or a .gif.")
@click.option("--animation", "name", metavar="NAME", help="Show this animation only.")
@click.option("--zoom", metavar="N", type=click.FloatRange(0.01, 64), help="Picture pixels per art pixel.")
def command(file: Path, output: Path, name: str | None, zoom: float | None) -> None:
    """Draw art with its zones and points, as a PNG contact sheet or an animated GIF."""
    suffix = output.suffix.lower()
    if suffix not in (".png", ".gif"):
        raise click.BadParameter("must end in .png or .gif", param_hint="'-o'")
    if zoom != zoom:
        raise click.BadParameter("is not a number", param_hint="'--zoom'")
    imported = import_path(file)
    document, title = imported.document, stem_of(file)
    refuse_overwriting(output, (file, *document.images()))
    frames, animations = list(document.frames), list(document.animations)
    if name is not None:
        animations = [animation for animation in animations if animation.name == name]
        if not animations:
            known = ", ".join(brief(animation.name) for animation in document.animations[:20]) or "none"
            raise HitboxError(f"{file}: has no animation {brief(name)}; it has {known}")
        frames, title = [frames[index] for index in dict.fromkeys(animations[0].frames)], f"{title}: {name}"
    try:
        if suffix == ".gif":
            data = gif_bytes(
                document.frames, animations or [plain_animation(title, range(len(frames)))], zoom
            )
        else:
            buffer = io.BytesIO()
            contact_sheet(frames, title, zoom).save(buffer, "PNG")
            data = buffer.getvalue()
    except HitboxError as error:
        raise HitboxError(f"{file}: {error}") from None
    write_atomic(output, data)
    for warning in imported.warnings:
        report_warning(warning.message)
    if stale := [frame.name for frame in frames if is_stale(frame)]:
        more = f" and {len(stale) - 1:,} more" if len(stale) > 1 else ""
        report_warning(f"{file}: the art has changed under the hull of {brief(stale[0])}{more}")
    say(f"Wrote {output}")

"""Telling an earlier export, from any release, from a file that someone made."""

import re
from pathlib import Path

from hitbox_editor.art.images import is_image, read_head
from hitbox_editor.exporters.loader_files import digest
from hitbox_editor.model import Document
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.runtime.reading.text import read_bytes
from hitbox_editor.storage.hitbox_file import file_digest, is_hitbox_file, open_document

_GODOT = (
    rb'\[gd_scene (?:load_steps=\d+ )?format=[23]\]\s(?:(?!\[node |\[ext_resource (?!type="Texture)).*\n)*+'
)
_TEXT = rb'"(?:[^"\\]|\\.)*"'

SIGNATURES = {
    "godot4": _GODOT
    + rb'\[node name=.* type="Node2D"\]\s+metadata/frame = .*\s+metadata/frame_properties = ',
    "godot3": _GODOT + rb'\[node name=.* type="Node2D"\]\s+__meta__ = \{"frame": .*"frame_properties": ',
    "tiled": rb'<\?xml.*\s+<tileset version="1.8" name=(?s:.*?)<property name="hitbox_frame"',
    "love": rb"-- Written by hitbox-editor",
    "box2d": rb'\{\s*"format": ?"hitbox-box2d"',
    "unity": rb'\{\s*"format": ?"hitbox-unity"',
    "phaser": rb'\{\s*%s: ?\{\s*"type": ?"fromPhysicsEditor",\s*"label": ?%s,\s*"(?!isStatic|fixtures)'
    % (_TEXT, _TEXT),
    "libgdx": rb'\{\s+"rigidBodies": \[(?:\],|\s+\{\s+"name": %s,\s+"imagePath": .*\s+"origin": \{"x")'
    % _TEXT,
}
"""How each format's files start, unlike those that an engine's editor has saved or a person has written."""

PICTURE_MARK = "hitbox-editor export"
"""The `Software` text near the start of each PNG that an export writes."""

_STAMP = re.compile(rb"([^\n]*\n); hitbox-editor export ([0-9a-f]{12})[^\n]*\n(.*)", re.DOTALL)


def stamped(text: bytes) -> bytes:
    """Returns a Godot file with its digest in a comment on its second line, by which any edit is noticed."""
    first, rest = text.split(b"\n", 1)
    comment = f"; hitbox-editor export {digest(text)}. Once edited, it is replaced only with --force."
    return b"\n".join([first, comment.encode(), rest])


def objection(path: Path, target: str, document: Document) -> str | None:
    """Returns why the file at `path` is no earlier export that this one may replace, or None if it is."""
    if is_image(read_head(path)):
        return "is an image"
    data = read_bytes(path)
    if is_hitbox_file(path) or re.match(rb'\{\s*"format": ?"hitbox"', data):
        if target != "json":
            return "is a hitbox file"
        return None if _is_copy_of(path, document) else "is the hitbox file of other art"
    if stamp := _STAMP.fullmatch(data):
        is_intact = stamp[2].decode() == digest(stamp[1] + stamp[3])
        return None if is_intact else "has been edited since it was exported"
    if target not in (*SIGNATURES, "json", "godot4-tileset"):
        return None  # a user's own format, whose files are unknown here
    is_export = any(re.match(signature, data) for signature in SIGNATURES.values())
    return None if is_export else "is not an earlier export, or has been edited since"


def picture_objection(path: Path, has_earlier_output: bool) -> str | None:
    """Returns why a file in an export's folder of pictures is not one that it may replace, or None.

    The first release did not mark its pictures, so an unmarked one is known by the export beside it.
    """
    is_own = has_earlier_output or PICTURE_MARK.encode() in read_head(path, 128)
    return None if is_own else "is not a picture of an earlier export"


def _is_copy_of(path: Path, document: Document) -> bool:
    """Returns whether a hitbox file has a frame of the document's, on an equal image or a missing one."""
    try:
        existing = open_document(path)
    except HitboxError:
        return False
    images = {frame.name: frame.image for frame in document.frames}
    pairs = {(frame.image, images[frame.name]) for frame in existing.frames if frame.name in images}
    return any(
        old == new or (old and new and file_digest(old) in (None, file_digest(new))) for old, new in pairs
    )

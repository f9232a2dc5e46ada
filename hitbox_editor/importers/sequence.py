"""Frames in separate files: a folder, or a numbered sequence."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hitbox_editor.art.images import IMAGE_SUFFIXES
from hitbox_editor.importers.base import check_count
from hitbox_editor.importers.naming import natural_key, numbered_animations, split_number
from hitbox_editor.model import Animation, Document, Frame
from hitbox_editor.model.names import Names
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.runtime.reading.text import reading


def _entries(folder: Path) -> list[Path]:
    """Return a folder's entries in natural order, without the hidden ones."""
    with reading(folder):
        names = [name for name in os.listdir(folder) if not name.startswith(".")]
    return [folder / name for name in sorted(names, key=lambda name: (natural_key(Path(name).stem), name))]


def _images(folder: Path) -> list[Path]:
    return [
        path for path in _entries(folder) if path.suffix.lower() in IMAGE_SUFFIXES and os.path.isfile(path)
    ]


def folder_images(folder: Path) -> list[Path]:
    """Return a folder's images in natural order or, if it has none, those of its subfolders."""
    images = _images(folder) or [
        path for inner in _entries(folder) if os.path.isdir(inner) for path in _images(inner)
    ]
    if not images:
        raise HitboxError(f"{folder}: the folder holds no images")
    return images


def numbered_siblings(path: Path) -> list[Path]:
    """Return the files whose names differ from this one's only in the final number, in order.

    The file itself is among them, so more than one means a sequence. It need not exist.
    """

    def family(file: Path) -> tuple[str, str] | None:
        split = split_number(file.stem)
        return split and (split[0].casefold(), file.suffix.lower())

    wanted = family(path)
    if wanted is None or not os.path.isdir(path.parent):
        return [path] if os.path.isfile(path) else []
    return [file for file in _entries(path.parent) if family(file) == wanted and os.path.isfile(file)]


def joined(parts: Sequence[tuple[Path, Document]], folders: int) -> Document:
    """Join the documents of several files. Frames from several folders are named `folder/file`."""
    frames: list[Frame] = []
    animations: list[Animation] = []
    stills: list[tuple[int, str]] = []
    frame_names, animation_names = Names(), Names()
    for path, part in parts:
        prefix = f"{path.parent.name}/" if folders > 1 else ""
        start = len(frames)
        check_count(start + len(part.frames), path.parent)
        frames += [replace(frame, name=frame_names.take(prefix + frame.name)) for frame in part.frames]
        if len(part.frames) == 1:
            stills.append((start, prefix + part.frames[0].name))
        for animation in part.animations:
            name = f"{path.stem}_{animation.name}" if animation.name.startswith("row_") else animation.name
            steps = tuple(start + index for index in animation.frames)
            animations.append(replace(animation, name=prefix + name, frames=steps))
    animations += numbered_animations(stills, parts[0][0].parent.name or "frames")
    named = (replace(animation, name=animation_names.take(animation.name)) for animation in animations)
    return Document(tuple(frames), tuple(named))

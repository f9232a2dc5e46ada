"""Frames in separate files: a folder, or a numbered sequence."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hitbox_editor.art.images import IMAGE_SUFFIXES
from hitbox_editor.importers.base import check_count
from hitbox_editor.importers.naming import (
    natural_key,
    numbered_animations,
    plain_animation,
    sequence_name,
    split_number,
    strip_name,
)
from hitbox_editor.importers.source import Source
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


def folder_images(folder: Path, *, shallow: bool = False) -> list[Path]:
    """Return a folder's images in natural order, and then those of each subfolder, to any depth.

    With `shallow`, only its own or, if it has none, those of the folders directly in it.
    """
    images: list[Path] = []
    waiting, seen = [folder], set()
    while waiting:
        inner = waiting.pop()
        # A link may lead back to a folder above it.
        if (real := os.path.realpath(inner)) not in seen:
            seen.add(real)
            images += _images(inner)
            check_count(len(images), folder)
            if not shallow or (inner == folder and not images):
                waiting += [path for path in reversed(_entries(inner)) if os.path.isdir(path)]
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


def joined(parts: Sequence[tuple[Path, Document]], files: Sequence[Path], source: Source) -> Document:
    """Join the documents of those of the source's `files` that could be read."""
    frames: list[Frame] = []
    animations: list[Animation] = []
    stills: list[tuple[int, str]] = []
    alone: dict[int, str] = {}
    frame_names, animation_names = Names(), Names()
    prefixes, neighbours = _prefixes(files, source), Counter(file.parent for file in files)
    given = set(source.paths)
    with_strips = {path.parent for path, part in parts if source.cut_of(path) and len(part.frames) > 1}
    for path, part in parts:
        prefix, start = prefixes[path], len(frames)
        stem = strip_name(path.stem) if path in source.sheets else path.stem
        check_count(start + len(part.frames), path.parent)
        frames += [replace(frame, name=frame_names.take(prefix + frame.name)) for frame in part.frames]
        if len(part.frames) == 1:
            stills.append((start, prefix + part.frames[0].name))
            if path.parent in with_strips or (with_strips and path in given):
                alone[start] = prefix + stem
            elif neighbours[path.parent] == 1 and given.isdisjoint((path, path.parent)):
                before_number = (split_number(path.stem) or ("",))[0]
                alone[start] = sequence_name(prefix + before_number) or path.parent.name
        # A sheet that was alone before strips were added keeps the names that a game plays its rows by.
        was_alone = path not in source.sheets and any(name.startswith("row_") for name in source.animations)
        for animation in part.animations:
            is_row = animation.name.startswith("row_") and not was_alone
            name = f"{stem}_{animation.name}" if is_row else animation.name
            steps = tuple(start + index for index in animation.frames)
            animations.append(replace(animation, name=prefix + name, frames=steps))
    if not source.tiles:
        animations += numbered_animations(stills, parts[0][0].parent.name or "frames")
    if not source.tiles and not source.shallow:
        played = {index for animation in animations for index in animation.frames}
        if poses := [plain_animation(name, [index]) for index, name in alone.items() if index not in played]:
            animations = sorted([*animations, *poses], key=lambda animation: animation.frames[:1])
    named = (replace(animation, name=animation_names.take(animation.name)) for animation in animations)
    return Document(tuple(frames), tuple(named))


def _prefixes(files: Sequence[Path], source: Source) -> dict[Path, str]:
    """Return what goes before each file's frame names: its folder, if the files lie in several.

    A strip that is listed by itself has none, so that adding one renames nothing.
    """
    given = set(source.paths)
    in_folders = [file for file in files if not (file in given and file in source.sheets)]
    prefixes = dict.fromkeys(files, "")
    if len({file.parent for file in in_folders}) > 1:
        roots = given - (set(files) - set(in_folders))
        for file in in_folders:
            root = next((folder for folder in file.parents if folder in roots), file.parent)
            inside = file.parent.relative_to(root).parts or ((root.name,) if len(roots) > 1 else ())
            prefixes[file] = "".join(f"{name}/" for name in inside)
    return prefixes

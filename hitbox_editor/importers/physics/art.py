"""Finding the art of a body whose file gives only its name."""

import contextlib
import os
import unicodedata
from functools import cached_property
from pathlib import Path

from hitbox_editor.art.images import IMAGE_SUFFIXES, read_head, read_picture
from hitbox_editor.importers.base import Job
from hitbox_editor.importers.naming import natural_key
from hitbox_editor.importers.recognise import read_file, recognise
from hitbox_editor.importers.values import Value
from hitbox_editor.model import Frame, blank_frame
from hitbox_editor.runtime.errors import HitboxError, brief, prefix_errors
from hitbox_editor.storage.decode import from_data

_SHEET_SUFFIXES = (".json", ".xml", ".atlas", ".plist")
_SHEET_MODULES = ("texturepacker", "aseprite.sheet", "starling", "libgdx", "cocos")
_MAX_SHEETS = 100
"""Data files that are tried as sheets."""


def recorded_frame(name: str, record: Value) -> Frame:
    """Return the frame that one of our own exports describes, in the hitbox file's fields."""
    keys = (
        "size",
        "origin",
        "image",
        "image_frame",
        "region",
        "rotated",
        "flipped_x",
        "flipped_y",
        "trim_offset",
        "editor",
    )
    frame = {"name": name or "frame", **{key: record[key].raw for key in keys if record[key]}}
    with prefix_errors(record.where()):
        return from_data({"format": "hitbox", "version": 1, "frames": [frame]}, record.file.parent).frames[0]


def has_image(frame: Frame) -> bool:
    return frame.image is not None and os.path.isfile(frame.image)


def _key(name: str) -> str:
    """Return a name as packers and shape editors agree on it: without an image's suffix, in one case."""
    name = unicodedata.normalize("NFC", name).casefold()
    stem, suffix = os.path.splitext(name)
    return stem if suffix in IMAGE_SUFFIXES else name


class ArtFinder:
    """Looks for an image of the name, then for a sheet's frame, in the file's folder and those just below."""

    def __init__(self, job: Job) -> None:
        self._job = job

    def find(self, name: str) -> Frame | None:
        if (image := self._images.get(_key(name))) is not None:
            return blank_frame(name, read_picture(image).size, image)
        if not (found := self._packed.get(_key(name))):
            return None
        sheet, frame = found[0]
        self._job.also_read.append(sheet)
        if any(other.size != frame.size for _, other in found):
            self._job.warn(
                "ambiguous-art", f"frames named {brief(name)} differ in size; using that of {sheet.name}"
            )
        return frame

    def warn_of_missing(self, name: str, consequence: str) -> None:
        text = f"no image or sheet frame named {brief(name)} lies beside the file, so {consequence}"
        self._job.warn("no-art", text)

    @cached_property
    def _files(self) -> list[Path]:
        def entries(folder: Path) -> list[Path]:
            with contextlib.suppress(OSError):
                return [
                    folder / name for name in sorted(os.listdir(folder), key=natural_key) if name[0] != "."
                ]
            return []

        own = entries(self._job.path.parent)
        return own + [path for folder in own if os.path.isdir(folder) for path in entries(folder)]

    @cached_property
    def _images(self) -> dict[str, Path]:
        images: dict[str, Path] = {}
        for path in self._files:
            if path.suffix.lower() in IMAGE_SUFFIXES:
                images.setdefault(_key(path.name), path)
                images.setdefault(_key(path.relative_to(self._job.path.parent).as_posix()), path)
        return images

    @cached_property
    def _packed(self) -> dict[str, list[tuple[Path, Frame]]]:
        packed: dict[str, list[tuple[Path, Frame]]] = {}
        for path in [path for path in self._files if path.suffix.lower() in _SHEET_SUFFIXES][:_MAX_SHEETS]:
            with contextlib.suppress(HitboxError):
                job = Job(path, read_head(path))
                if recognise(job).module in _SHEET_MODULES:
                    for frame in read_file(job)[1].frames:
                        for key in {_key(frame.name), _key(frame.name.rpartition("/")[2])}:
                            packed.setdefault(key, []).append((path, frame))
        return packed

"""Opening files and folders by their content."""

import importlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from hitbox_editor.art.frames import frame_hash, with_art_hash
from hitbox_editor.art.images import IMAGE_SUFFIXES, is_image, read_head, read_picture
from hitbox_editor.importers.base import MAX_SHEET_PIXELS, Grid, Imported, Job, check_count
from hitbox_editor.importers.sequence import folder_images, joined, numbered_siblings
from hitbox_editor.importers.source import Source, animation_digest, item_digests, with_source
from hitbox_editor.importers.table import IMPORTERS, Importer
from hitbox_editor.model import Document
from hitbox_editor.model.problem import Problem
from hitbox_editor.runtime.errors import HitboxError, prefix_errors
from hitbox_editor.runtime.reading.text import decode, parse_json, read_bytes
from hitbox_editor.storage.paths import absolute

_MAX_WARNINGS = 20
_UNSUPPORTED = {
    "map": "a Tiled map; open one of its tilesets instead",
    "template": "a Tiled template; open the tileset that uses it instead",
    "plist": "a property list; export the sheet as JSON or as Starling XML instead",
    "svg": "a vector drawing; export it as PNG first",
}


def import_path(path: Path, grid: Grid | tuple[int, int] | None = None) -> Imported:
    """Open an image, a sheet, a folder of frames or a hitbox file. `grid` cuts images into cells.

    Raises `HitboxError`, which names the file and the cause.
    """
    return import_source(Source((absolute(path),), grid=_as_grid(grid)))


def import_files(paths: Sequence[Path], grid: Grid | tuple[int, int] | None = None) -> Imported:
    """Open several files as one document, in the order given. Raises as `import_path`.

    If they are a complete numbered sequence, a reimport picks up files that are added to it.
    """
    return import_source(files_source(paths, grid))


def files_source(paths: Sequence[Path], grid: Grid | tuple[int, int] | None = None) -> Source:
    files = [absolute(path) for path in paths]
    if not files:
        raise HitboxError("no files to import")
    numbered = len(files) > 1 and files == numbered_siblings(files[0])
    return Source(tuple(files[:1] if numbered else files), numbered, _as_grid(grid))


def import_source(source: Source, failed: dict[Path, HitboxError] | None = None) -> Imported:
    """Import the files that a `Source` names. Raises as `import_path`.

    With `failed`, a bad file is recorded there and skipped, unless every file is bad.
    """
    files = _files(source, failed)
    jobs, parts, pixels = [], [], 0
    for file in files:
        with _collecting_errors(file, failed):
            job = _job(file, source.grid)
            importer = _importer(job)
            if importer.module == "hitbox" and ((file,) != source.paths or source.numbered):
                raise HitboxError(f"{file}: a hitbox file cannot be imported together with other files")
            part: Document = importlib.import_module(f"{__package__}.{importer.module}").read(job)
            if source.grid is not None and (job.json is not None or job.xml is not None):
                job.warn("grid-unused", "defines its own frames, so the grid is not used")
            if importer.module == "hitbox":
                return Imported(part, tuple(job.warnings))
            for frame in part.frames:
                width, height = frame.region[2:] if frame.region else frame.size
                pixels += width * height
            job.json = job.xml = None
            jobs.append(job)
            parts.append((file, part))
        check_count(pixels, file, "pixels in all frames", MAX_SHEET_PIXELS)
    if failed and not parts:
        raise list(failed.values())[-1]

    alone = tuple(files) == source.paths[:1] == source.paths and not source.numbered
    document = parts[0][1] if alone else joined(parts, len({file.parent for file in files}))
    first = document.frames[0]
    is_still = alone and first.image == files[0] and first.region is None and first.image_frame is None
    if not is_still:
        cut = source.grid is not None and alone and first.image == files[0]
        also_read = tuple(dict.fromkeys(path for job in jobs for path in job.also_read))
        sheet_size = read_picture(files[0]).size if cut else None
        document = _with_digests(document, replace(source, also_read=also_read, sheet_size=sheet_size))
    warnings = list(dict.fromkeys(warning for job in jobs for warning in job.warnings))
    if len(warnings) > _MAX_WARNINGS:
        rest = f"{files[0]}: and {len(warnings) - _MAX_WARNINGS:,} more warnings"
        warnings[_MAX_WARNINGS:] = [Problem("warning", "more-warnings", rest)]
    return Imported(document, tuple(warnings))


def _as_grid(grid: Grid | tuple[int, int] | None) -> Grid | None:
    return Grid(grid) if isinstance(grid, tuple) else grid


@contextmanager
def _collecting_errors(path: Path, failed: dict[Path, HitboxError] | None) -> Iterator[None]:
    try:
        yield
    except HitboxError as error:
        if failed is None:
            raise
        failed[path] = error


def _files(source: Source, failed: dict[Path, HitboxError] | None) -> list[Path]:
    if source.numbered:
        return numbered_siblings(source.paths[0]) or [source.paths[0]]
    # On a reimport of several files, a deleted one only means that its frame is gone.
    paths = [path for path in source.paths if not source.art or os.path.exists(path)] or source.paths
    files = []
    for path in paths:
        with _collecting_errors(path, failed):
            files += folder_images(path) if os.path.isdir(path) else [path]
    check_count(len(files), source.paths[0])
    return files


def _job(path: Path, grid: Grid | None) -> Job:
    job = Job(path, read_head(path), grid=grid)
    if any("\ud800" <= char <= "\udfff" for char in path.name):
        raise HitboxError(f"{path}: the name is not valid Unicode, so no hitbox file can refer to it")
    if is_image(job.head):
        return job
    named_as_image = path.suffix.lower() in (*IMAGE_SUFFIXES, ".ase", ".aseprite")
    try:
        data = read_bytes(path)
        with prefix_errors(path):
            text = decode(data)
    except HitboxError:
        if named_as_image:
            return job
        raise
    start = text.lstrip()[:1]
    with prefix_errors(path):
        if start == "<":
            from hitbox_editor.importers.xml_text import parse_xml

            job.xml = parse_xml(text)
        elif start in "{[" or path.suffix.lower() == ".json":
            parsed = parse_json(text)
            job.json = parsed if isinstance(parsed, dict) else {}
        elif not named_as_image:
            raise HitboxError("not an image, and not a sheet in JSON or XML")
    return job


def _importer(job: Job) -> Importer:
    for importer in IMPORTERS:
        if importer.accepts(job):
            return importer
    kind = str(job.json.get("type")) if job.xml is None else job.xml.tag
    unknown = "not a hitbox file, nor a sheet from Aseprite, TexturePacker, Starling or Tiled"
    raise HitboxError(f"{job.path}: {_UNSUPPORTED.get(kind, unknown)}")


def _with_digests(document: Document, source: Source) -> Document:
    """Store digests of the source's content, so that a reimport can tell its changes from the user's."""
    # Image by image, so that each is decoded once however the frames are ordered.
    by_image = sorted(document.frames, key=lambda frame: str(frame.image))
    hashed = {frame.name: with_art_hash(frame) if frame.is_annotated() else frame for frame in by_image}
    art = {name: frame.art_hash or frame_hash(frame) for name, frame in hashed.items()}
    frames = tuple(hashed[frame.name] for frame in document.frames)
    digests = {frame.name: each for frame in frames if (each := item_digests(frame))}
    animations = {animation.name: animation_digest(document, animation) for animation in document.animations}
    return with_source(
        replace(document, frames=frames), replace(source, art=art, digests=digests, animations=animations)
    )

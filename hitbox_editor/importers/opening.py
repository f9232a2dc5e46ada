"""Opening files and folders by their content."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from hitbox_editor.art.frames import frame_hash, with_art_hash
from hitbox_editor.art.images import read_head, read_picture
from hitbox_editor.importers.base import MAX_SHEET_PIXELS, Cutting, Grid, Imported, Job, check_count
from hitbox_editor.importers.naming import strip_name
from hitbox_editor.importers.recognise import read_file
from hitbox_editor.importers.sequence import folder_images, joined, numbered_siblings
from hitbox_editor.importers.source import Sheet, Source, animation_digest, item_digests, with_source
from hitbox_editor.model import Document
from hitbox_editor.model.problem import Problem
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.paths import absolute

_MAX_WARNINGS = 20


def import_path(path: Path, grid: Cutting | tuple[int, int] = None, *, tiles: bool = False) -> Imported:
    """Open an image, a sheet, a folder of frames or a hitbox file. `grid` cuts images into cells.

    Raises `HitboxError`, which names the file and the cause.
    """
    return import_source(files_source([path], grid, tiles))


def import_files(
    paths: Sequence[Path], grid: Cutting | tuple[int, int] = None, *, tiles: bool = False
) -> Imported:
    """Open several files as one document, in the order given. Raises as `import_path`.

    If they are a complete numbered sequence, a reimport picks up files that are added to it.
    """
    return import_source(files_source(paths, grid, tiles))


def files_source(
    paths: Sequence[Path], grid: Cutting | tuple[int, int] = None, tiles: bool = False
) -> Source:
    files = [absolute(path) for path in paths]
    if not files:
        raise HitboxError("no files to import")
    numbered = len(files) > 1 and files == numbered_siblings(files[0])
    cutting = Grid(grid) if isinstance(grid, tuple) else grid
    return Source(tuple(files[:1] if numbered else files), numbered, cutting, tiles=tiles)


def import_source(source: Source, failed: dict[Path, HitboxError] | None = None) -> Imported:
    """Import the files that a `Source` names. Raises as `import_path`.

    With `failed`, a bad file is recorded there and skipped, unless every file is bad.
    """
    files = source_files(source, failed)
    alone = tuple(files) == source.paths[:1] == source.paths and not source.numbered
    source, chosen = _with_sheets(source, files, alone)
    jobs, parts, pixels = [], [], 0
    for file in files:
        with _collecting_errors(file, failed):
            job = Job(file, read_head(file), cut=source.cut_of(file))
            job.name = strip_name(file.stem) if file in source.sheets else ""
            job.layers = source.layers
            importer, part = read_file(job)
            if importer.module == "hitbox" and ((file,) != source.paths or source.numbered):
                raise HitboxError(f"{file}: a hitbox file cannot be imported together with other files")
            if importer.module == "hitbox":
                return Imported(part, tuple(job.warnings))
            if source.tiles and importer.module == "image" and job.cut:
                part = replace(part, animations=())
            for frame in part.frames:
                width, height = frame.region[2:] if frame.region else frame.size
                pixels += width * height
            jobs.append(job)
            parts.append((file, part))
        check_count(pixels, file, "pixels in all frames", MAX_SHEET_PIXELS)
    if failed and not parts:
        raise list(failed.values())[-1]

    document = parts[0][1] if alone else joined(parts, files, source)
    first = document.frames[0]
    is_still = alone and first.image == files[0] and first.region is None and first.image_frame is None
    # The record of the source is relative to an image, and a file of shapes may have none.
    if not is_still and document.images():
        cut = isinstance(source.grid, Grid) and alone and first.image == files[0]
        also_read = tuple(dict.fromkeys(path for job in jobs for path in job.also_read))
        sheet_size = read_picture(files[0]).size if cut else None
        document = _with_digests(document, replace(source, also_read=also_read, sheet_size=sheet_size))
    return Imported(document, (*chosen, *capped([warning for job in jobs for warning in job.warnings])))


def capped(warnings: Sequence[Problem]) -> tuple[Problem, ...]:
    """Return the first few distinct warnings, and one that counts the rest."""
    kept = list(dict.fromkeys(warnings))
    if len(kept) > _MAX_WARNINGS:
        rest = f"and {len(kept) - _MAX_WARNINGS:,} more warnings"
        kept[_MAX_WARNINGS:] = [Problem("warning", "more-warnings", rest)]
    return tuple(kept)


def _with_sheets(source: Source, files: list[Path], alone: bool) -> tuple[Source, list[Problem]]:
    """Return the source with a cut for each image that was left to a guess, and a note on each guess."""
    sheets = {file: source.sheets[file] for file in files if file in source.sheets}
    notes = []
    if source.grid == "auto" and (new := [file for file in files if file not in sheets]):
        from hitbox_editor.importers.grid.choice import guess_files, told

        guesses = guess_files(new, tiles=source.tiles)
        sheets |= {file: Sheet(ranked[0].grid) for file, ranked in guesses.items()}
        whole = [file for file, ranked in guesses.items() if ranked[0].grid is None]
        lines = {file: told(ranked) for file, ranked in guesses.items() if ranked[0].grid or len(whole) < 4}
        if len(whole) >= 4:
            lines[whole[0]] = f"taken as a single sprite, as are {len(whole) - 1:,} more images"
        notes = [Problem("note", "grid-chosen", f"{file}: {text}") for file, text in lines.items()]
    if alone:
        return replace(source, grid=replace(source, sheets=sheets).cut_of(files[0]), sheets={}), notes
    for file, sheet in sheets.items():
        with suppress(HitboxError):
            sheets[file] = replace(sheet, size=read_picture(file).size)
    return replace(source, sheets=sheets), notes


@contextmanager
def _collecting_errors(path: Path, failed: dict[Path, HitboxError] | None) -> Iterator[None]:
    try:
        yield
    except HitboxError as error:
        if failed is None:
            raise
        failed[path] = error


def source_files(source: Source, failed: dict[Path, HitboxError] | None = None) -> list[Path]:
    """Return the files that a source stands for at present."""
    if source.numbered:
        return numbered_siblings(source.paths[0]) or [source.paths[0]]
    # On a reimport of several files, a deleted one only means that its frame is gone.
    paths = [path for path in source.paths if not source.art or os.path.exists(path)] or source.paths
    files = []
    for path in paths:
        with _collecting_errors(path, failed):
            files += folder_images(path, shallow=source.shallow) if os.path.isdir(path) else [path]
    check_count(len(files), source.paths[0])
    return files


def _with_digests(document: Document, source: Source) -> Document:
    """Store digests of the source's content, so that a reimport can tell its changes from the user's."""
    # Image by image, so that each is decoded once however the frames are ordered.
    by_image = sorted(document.frames, key=lambda frame: str(frame.image))
    hashed = {
        frame.name: with_art_hash(frame) if frame.is_annotated() else frame
        for frame in by_image
        if frame.image
    }
    art = {name: frame.art_hash or frame_hash(frame) for name, frame in hashed.items()}
    frames = tuple(hashed.get(frame.name, frame) for frame in document.frames)
    digests = {frame.name: each for frame in frames if (each := item_digests(frame))}
    animations = {animation.name: animation_digest(document, animation) for animation in document.animations}
    return with_source(
        replace(document, frames=frames), replace(source, art=art, digests=digests, animations=animations)
    )

"""Planning an export, and writing it."""

import contextlib
from collections.abc import Collection
from pathlib import Path

from hitbox_editor.exporters.base import Export, Exporter, Job, Options
from hitbox_editor.exporters.loader_files import is_replaceable, loader_bytes
from hitbox_editor.exporters.losses import warn_of_losses
from hitbox_editor.exporters.options import resolve_options
from hitbox_editor.exporters.own_output import objection, picture_objection
from hitbox_editor.exporters.table import exporter_for
from hitbox_editor.model import Document
from hitbox_editor.runtime.errors import HitboxError, brief
from hitbox_editor.storage.atomic import refuse_overwriting, write_atomic
from hitbox_editor.storage.overwrite import Claim, claim, holds_something, refusal
from hitbox_editor.storage.paths import absolute, as_path


def plan_export(
    document: Document,
    target: str,
    path: Path,
    options: Options | None = None,
    *,
    loader_folder: Path | None = None,
) -> Export:
    """Return the files and warnings of an export to `path`, without writing anything.

    The loader goes in `loader_folder`, or else beside the output.
    Raises `HitboxError` for a bad target or option, and for a zone that the engine cannot take.
    """
    exporter = exporter_for(target)
    resolved = resolve_options(exporter, options, document)
    warnings = _review(document, exporter, resolved, path)
    job = Job(document, absolute(path), resolved, warnings, {}, loader_folder and absolute(loader_folder))
    warn_of_losses(job, exporter)
    try:
        files = {path: exporter.write(job)}
    except UnicodeEncodeError:
        raise HitboxError(f"{path}: not written: its name or an image's path is not valid Unicode") from None
    files.update({path.parent / name: data for name, data in job.pictures.items()})
    loaders = []
    if exporter.loader and resolved["loader"]:
        name = exporter.loader(resolved)
        if path.name.casefold() == name.casefold():
            raise HitboxError(f"{path}: is the name of the loader; choose another name for the output")
        loaders.append((loader_folder or path.parent) / name)
        source = exporter.loader_source(resolved) if exporter.loader_source else None
        files[loaders[0]] = loader_bytes(name, source)
    return Export(files, tuple(dict.fromkeys(job.warnings)), frozenset(loaders))


def export_document(
    document: Document,
    target: str,
    path: Path | str,
    options: Options | None = None,
    *,
    source: Path | str | None = None,
    force: bool = False,
) -> Export:
    """Write an export, each file atomically, and return its files and warnings.

    `source` is the hitbox file that the document came from; neither it nor an image is ever written
    over, and any other file that is not an earlier export only with `force`. A loader that the user has
    edited is kept, with a warning, and left out of the result. A file that would not change is not touched,
    so engines do not import it again. Raises `HitboxError`.
    """
    output = claim(as_path(path))
    planned = plan_export(document, target, output.path, options)
    inputs = [*document.images(), *([as_path(source)] if source else [])]
    return write_export(planned, target, document, output, inputs, force)


def write_export(
    planned: Export, target: str, document: Document, output: Claim, inputs: Collection[Path], force: bool
) -> Export:
    """Write the result of `plan_export`, as `export_document` does. No input is overwritten."""
    kept = {loader for loader in planned.loaders if not is_replaceable(loader)}
    files = {file: data for file, data in planned.files.items() if file not in kept}
    for file in files:
        refuse_overwriting(file, inputs)
    written = tuple(file for file, data in files.items() if not _has_content(file, data))
    if not force:
        for file, why in objections(planned, target, document, output).items():
            raise refusal(file, why)
    # The output goes first: if it cannot be written, nothing else is left behind.
    for file in written:
        if file == output.path:
            output.write(files[file])
        else:
            write_atomic(file, files[file])
    notes = (f"{file} has been edited, so it was kept; delete it to get the current loader" for file in kept)
    return Export(files, (*planned.warnings, *notes), planned.loaders - kept, written)


def objections(planned: Export, target: str, document: Document, output: Claim) -> dict[Path, str]:
    """Return the files that the export would replace although they are not its own, each with the reason."""
    found = {
        file: objection(file, target, document)
        if file == output.path
        else picture_objection(file, output.digest is not None)
        for file, data in planned.files.items()
        if file not in planned.loaders and holds_something(file) and not _has_content(file, data)
    }
    return {file: why for file, why in found.items() if why}


def _has_content(path: Path, data: bytes) -> bool:
    with contextlib.suppress(OSError, ValueError):
        return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
    return False


def _review(document: Document, exporter: Exporter, options: Options, path: Path) -> list[str]:
    """Check each frame against the engine's limits. Returns one warning per zone and code, or raises."""
    found: dict[tuple[str, str | None], list[str]] = {}
    for frame in document.frames:
        for problem in exporter.review(frame, options) if exporter.review else ():
            line = f"frame {brief(frame.name)}: {problem.message}"
            if problem.severity == "error":
                raise HitboxError(f"{path}: not written: {line}")
            found.setdefault((problem.code, problem.zone), []).append(line)
    return [
        lines[0]
        if len(lines) == 1
        else f"{lines[0]} (likewise on {len(lines) - 1} more; check --target lists them)"
        for lines in found.values()
    ]

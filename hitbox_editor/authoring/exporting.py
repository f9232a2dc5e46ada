"""Exporting many hitbox files in one call, and repeating the exports that they remember.

The exporters are imported on use, so that importing art starts without numpy.
"""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from hitbox_editor.authoring import arguments as arg
from hitbox_editor.model import Document
from hitbox_editor.model.problem import Problem
from hitbox_editor.model.progress import Progress, reporting
from hitbox_editor.reimport import watched_files
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.hitbox_file import document_bytes, open_document
from hitbox_editor.storage.overwrite import Claim, claim
from hitbox_editor.storage.paths import absolute, as_path, expand_wildcards, hitbox_files, stem_of

if TYPE_CHECKING:
    from hitbox_editor.exporters import Export, Options


@dataclass(slots=True)
class ExportReport:
    """What `export_files` or `export_saved` did."""

    exports: list[Export] = field(default_factory=list)
    """Each export that succeeded, whether or not it changed a file."""
    problems: list[Problem] = field(default_factory=list)
    """An error for each file or export that failed, and the others' warnings. Each names its hitbox file."""

    @property
    def written(self) -> list[Path]:
        """The files that changed: outputs, pictures and loaders."""
        return [file for export in self.exports for file in export.written]


def export_files(
    inputs: arg.Paths,
    target: str,
    output: str | Path,
    options: Options | None = None,
    *,
    force: bool = False,
    remember: bool = False,
    progress: Progress | None = None,
) -> ExportReport:
    """Exports hitbox files, wildcards and folders into the folder `output`. A bad file is only reported.

    A folder's sub-folders are kept, and one loader, in `output`, serves them all. A file that would not
    change is not touched. With `remember`, each hitbox file records its export for `export_saved`.
    """
    from hitbox_editor.exporters import resolve_options
    from hitbox_editor.exporters.table import exporter_for

    exporter, folder = exporter_for(arg.text(target, "target")), as_path(output)
    options = arg.mapping(options, "options")
    resolve_options(exporter, options)
    if os.path.isfile(folder):
        raise HitboxError(f"{folder}: is a file; give a folder")
    found = _find(inputs)
    if target == "json":
        # These exports are hitbox files, which the next run would take for inputs.
        found = {
            file: root
            for file, root in found.items()
            if not _is_inside(file, folder) or _is_inside(root, folder)
        } or found
    batch = _Batch(force)
    sources = batch.open(found)
    batch.protect(sources)
    for source in reporting(sources, progress):
        path = folder / source.path.parent.relative_to(source.root) / (stem_of(source.path) + exporter.suffix)
        with batch.reporting_errors(source.path):
            batch.export(source, target, path, options, loader_folder=folder)
            if remember:
                _remember(source, target, path, options, folder)
    return batch.report


def export_file(
    file: Path, target: str, path: Path, options: Options, *, force: bool, remember: bool
) -> ExportReport:
    """Exports one hitbox file to `path`, as `export_files` would. Raises `HitboxError`."""
    source, batch = _Source(claim(file), open_document(file), file.parent), _Batch(force)
    batch.export(source, target, path, options)
    if remember:
        _remember(source, target, path, options, path.parent)
    return batch.report


def export_saved(
    inputs: arg.Paths,
    within: str | Path | None = None,
    *,
    target: str | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> ExportReport:
    """Repeats the exports that hitbox files remember, or only those to `target`. A bad one is only reported.

    Nothing is written outside `within`, even with `force`. It defaults to the folder that was given, and for
    a file to the folder that holds it.
    """
    from hitbox_editor.exporters import saved
    from hitbox_editor.exporters.table import exporter_for

    if target is not None:
        exporter_for(arg.text(target, "target"))
    limit, batch = None if within is None else as_path(within), _Batch(force)
    sources = [source for source in batch.open(_find(inputs)) if saved.records(source.document)]
    batch.protect(sources)
    for source in reporting(sources, progress):
        for record in saved.records(source.document):
            with batch.reporting_errors(source.path):
                each = saved.read_record(record, source.path)
                if target in (None, each.target):
                    path, loaders = _shortened(each.path), _shortened(each.loader_folder or each.path.parent)
                    batch.export(source, each.target, path, each.options, loaders, limit or source.root)
    if not (batch.report.exports or batch.report.problems):
        text = f"no file remembers an export{f' to {target}' if target else ''}; set one with --remember"
        batch.report.problems.append(Problem("warning", "no-exports", text))
    return batch.report


@dataclass(frozen=True, slots=True)
class _Source:
    file: Claim
    document: Document
    root: Path
    """The folder in which the file was found: the one that was given, or else its own."""

    @property
    def path(self) -> Path:
        return self.file.path


class _Batch:
    """Exports that overwrite neither each other's inputs nor each other's outputs."""

    def __init__(self, force: bool) -> None:
        self.report, self._force = ExportReport(), force
        self._inputs: set[str] = set()
        self._writers: dict[str, Path] = {}

    @contextlib.contextmanager
    def reporting_errors(self, file: Path | None = None) -> Iterator[None]:
        """Records an error as a problem, under the name of `file` if there is one."""
        try:
            yield
        except HitboxError as error:
            text = f"{file}: {error}" if file else str(error)
            self.report.problems.append(Problem("error", "not-exported", text))

    def open(self, found: dict[Path, Path]) -> list[_Source]:
        sources = []
        for file, root in found.items():
            with self.reporting_errors():
                if os.path.isdir(file):
                    raise HitboxError(f"{file}: has no hitbox files")
                sources.append(_Source(claim(file), open_document(file), root))
        return sources

    def protect(self, sources: list[_Source]) -> None:
        self._inputs = {_identity(file) for each in sources for file in _inputs_of(each)}

    def export(
        self,
        source: _Source,
        target: str,
        path: Path,
        options: Options,
        loader_folder: Path | None = None,
        within: Path | None = None,
    ) -> None:
        from hitbox_editor.exporters.run import plan_export, write_export

        _confine(path, within)
        output = claim(path)
        plan = plan_export(source.document, target, path, options, loader_folder=loader_folder)
        identities = {file: _identity(file) for file in plan.files}
        for file, identity in identities.items():
            _confine(file, within)
            if identity in self._inputs:
                raise HitboxError(f"{file}: is one of the inputs; choose another name for the output")
            if first := self._writers.get(identity):
                raise HitboxError(f"not exported, as {first} is already written to {file}")
        done = write_export(plan, target, source.document, output, _inputs_of(source), self._force)
        self._writers.update({identities[file]: source.path for file in plan.files.keys() - plan.loaders})
        self.report.exports.append(done)
        self.report.problems += [Problem("warning", "export", f"{source.path}: {w}") for w in done.warnings]


def _find(inputs: arg.Paths) -> dict[Path, Path]:
    """Returns each hitbox file once, with the folder in which it was found."""
    given = expand_wildcards(map(as_path, arg.one_or_many(inputs)))
    if not given:
        raise HitboxError("no files to export")
    found: dict[Path, tuple[Path, Path]] = {}
    for path in given:
        for file in hitbox_files([path]):
            found.setdefault(absolute(file), (file, file.parent if file == path else path))
    return dict(found.values())


def _inputs_of(source: _Source) -> list[Path]:
    return [source.path, *watched_files(source.document)]


def _remember(source: _Source, target: str, path: Path, options: Options, loader_folder: Path) -> None:
    from hitbox_editor.exporters import saved

    earlier = saved.find_export(source.document, path, source.path)
    on_save = earlier is not None and earlier.on_save
    loaders = None if loader_folder == path.parent else absolute(loader_folder)
    export = saved.SavedExport(target, absolute(path), options, on_save, loaders)
    document = saved.with_export(source.document, export, source.path)
    if earlier is None or earlier != saved.find_export(document, path, source.path):
        source.file.write(document_bytes(document, source.path))


def _confine(file: Path, folder: Path | None) -> None:
    if folder is not None and not _is_inside(file, folder):
        raise HitboxError(
            f"{file}: not written, as it lies outside {absolute(folder)}; "
            "give a folder that holds it, as the input or as -o"
        )


def _is_inside(path: Path, folder: Path) -> bool:
    """Returns whether a path is the folder or lies under it, once symbolic links are followed."""
    return Path(_real(path)).is_relative_to(_real(folder))


def _identity(path: Path) -> str:
    """Returns a key that is equal for two names of one file, also where the disk ignores case."""
    return _real(path).casefold()


def _real(path: Path) -> str:
    try:
        return os.path.realpath(path)
    except ValueError:
        raise HitboxError(f"{path}: is not a valid path") from None


def _shortened(path: Path) -> Path:
    """Returns a path from the current folder, if it lies under it."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path

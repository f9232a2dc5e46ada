"""`hitbox-editor check`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from hitbox_editor.authoring import Problem, check_file
from hitbox_editor.checks.notes import NOTE_CODES, art_without_hitbox
from hitbox_editor.cli.common import PATH, report, report_note, say
from hitbox_editor.cli.export_options import chosen_options, format_flags
from hitbox_editor.exporters import EXPORTERS
from hitbox_editor.model.names import counted
from hitbox_editor.reimport import watched_files
from hitbox_editor.runtime.errors import brief
from hitbox_editor.storage.paths import expand_wildcards, hitbox_files


@click.command("check", short_help="List the errors, warnings and notes of hitbox files.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=PATH)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON, for tools.")
@click.option("--target", type=click.Choice(list(EXPORTERS)), help="Also check this format's limits.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option(
    "--fail-on",
    type=click.Choice(NOTE_CODES),
    multiple=True,
    help="Fail on this kind of note too. May be repeated.",
)
def command(
    files: tuple[Path, ...],
    as_json: bool,
    target: str | None,
    strict: bool,
    fail_on: tuple[str, ...],
    **flags: Any,
) -> None:
    """List the errors, warnings and notes of hitbox files, or of all those in a folder.

    Exits 1 if there is an error. The options of export say how the target will be exported.
    """
    options = chosen_options(target, flags)
    paths, used = hitbox_files(files), set[Path]()
    rows: list[dict[str, Any]] = []
    notes: list[dict[str, Any]] = []

    def add(path: Path, problem: Problem, name: str | None = None) -> None:
        is_note = problem.severity == "note"
        (notes if is_note else rows).append({"file": str(path), **asdict(problem), "frame_name": name})
        if not as_json:
            line = _line(path, name, problem)
            report_note(line) if is_note else report(problem, line)

    for path in paths:
        document, problems = check_file(path, target, options)
        used.update(watched_files(document) if document else ())
        for problem in problems:
            add(
                path,
                problem,
                None if not document or problem.frame is None else document.frames[problem.frame].name,
            )
    for image, problem in art_without_hitbox(filter(Path.is_dir, expand_wildcards(files)), used):
        add(image, problem)
    errors = sum(row["severity"] == "error" for row in rows)
    warnings = len(rows) - errors
    failed = bool(errors or (strict and warnings)) or any(note["code"] in fail_on for note in notes)
    if as_json:
        counts = {"ok": not failed, "files": len(paths), "errors": errors, "warnings": warnings}
        click.echo(json.dumps({**counts, "problems": rows, "notes": notes}, indent=2))
    else:
        found = f"{counted(errors, 'error')}, {counted(warnings, 'warning')}" if rows else "no problems"
        say(
            f"Checked {counted(len(paths), 'file')}: {found}"
            + f", {counted(len(notes), 'note')}" * bool(notes)
        )
    if failed:
        raise click.exceptions.Exit(1)


command.params += format_flags()


def _line(path: Path, frame_name: str | None, problem: Problem) -> str:
    frame = "" if frame_name is None else f"frame {brief(frame_name)}: "
    position = "" if problem.position is None else f", at ({problem.position[0]:g}, {problem.position[1]:g})"
    return f"{path}: {frame}{problem.message}{position} [{problem.code}]"

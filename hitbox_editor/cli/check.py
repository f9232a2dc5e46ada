"""`hitbox-editor check`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from hitbox_editor.authoring import Problem, check_file
from hitbox_editor.cli.common import PATH, report, say
from hitbox_editor.cli.export_options import chosen_options, format_flags
from hitbox_editor.exporters import EXPORTERS
from hitbox_editor.model.names import counted
from hitbox_editor.runtime.errors import brief
from hitbox_editor.storage.paths import SUFFIX, expand_wildcards


@click.command("check")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=PATH)
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON, for tools.")
@click.option("--target", type=click.Choice(list(EXPORTERS)), help="Also check this format's limits.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
def command(files: tuple[Path, ...], as_json: bool, target: str | None, strict: bool, **flags: Any) -> None:
    """List the errors and warnings of hitbox files, or of all those in a folder.

    Exits 1 if there is an error. The options of export say how the target will be exported.
    """
    options = chosen_options(target, flags)
    paths = list(dict.fromkeys(found for path in expand_wildcards(files) for found in _within(path)))
    rows = []
    for path in paths:
        document, problems = check_file(path, target, options)
        for problem in problems:
            name = None if document is None or problem.frame is None else document.frames[problem.frame].name
            rows.append({"file": str(path), **asdict(problem), "frame_name": name})
            if not as_json:
                report(problem, _line(path, name, problem))
    errors = sum(row["severity"] == "error" for row in rows)
    warnings = len(rows) - errors
    failed = bool(errors or (strict and warnings))
    if as_json:
        counts = {"ok": not failed, "files": len(paths), "errors": errors, "warnings": warnings}
        click.echo(json.dumps({**counts, "problems": rows}, indent=2))
    else:
        found = f"{counted(errors, 'error')}, {counted(warnings, 'warning')}" if rows else "no problems"
        say(f"Checked {counted(len(paths), 'file')}: {found}")
    if failed:
        raise click.exceptions.Exit(1)


command.params += format_flags()


def _within(path: Path) -> list[Path]:
    """Returns the hitbox files in a folder, or else the path itself, so that an empty folder is an error."""
    return (sorted(path.rglob(f"*{SUFFIX}")) if path.is_dir() else []) or [path]


def _line(path: Path, frame_name: str | None, problem: Problem) -> str:
    frame = "" if frame_name is None else f"frame {brief(frame_name)}: "
    position = "" if problem.position is None else f", at ({problem.position[0]:g}, {problem.position[1]:g})"
    return f"{path}: {frame}{problem.message}{position} [{problem.code}]"

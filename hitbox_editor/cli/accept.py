"""`hitbox-editor accept`."""

from pathlib import Path

import click

from hitbox_editor.authoring import HitboxError, accept
from hitbox_editor.cli.common import PATH, report, report_error, say
from hitbox_editor.model.names import counted
from hitbox_editor.storage.paths import hitbox_files


@click.command("accept", short_help="Accept changed art, keeping the hulls as they are.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=PATH)
def command(files: tuple[Path, ...]) -> None:
    """Accept changed art: the hulls stay as they are, and are no longer stale.

    FILE is a hitbox file, or a folder of them. Frames flagged for review stay flagged.
    """
    paths, accepted, failed = hitbox_files(files), 0, 0
    for path in paths:
        try:
            problems = accept(path).problems
        except HitboxError as error:
            report_error(error)
            failed += 1
            continue
        for problem in problems:
            report(problem, f"{path}: {problem.message}")
        accepted += sum(problem.code == "accepted" for problem in problems)
    say(f"Accepted {counted(accepted, 'frame')} in {counted(len(paths) - failed, 'file')}")
    if failed:
        raise click.exceptions.Exit(1)

"""`hitbox-editor export`."""

from pathlib import Path
from typing import Any

import click

from hitbox_editor.authoring.exporting import ExportReport, export_file, export_files, export_saved
from hitbox_editor.cli.common import PATH, force_option, is_folder, report, say
from hitbox_editor.cli.export_options import chosen_options, format_flags
from hitbox_editor.exporters import EXPORTERS
from hitbox_editor.model.names import counted
from hitbox_editor.storage.paths import as_path, hitbox_files


@click.command("export")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=PATH)
@click.option("--to", "target", type=click.Choice(list(EXPORTERS)), help="The format.")
@click.option("-o", "--output", metavar="OUT", help="The file to write, or a folder to write in.")
@click.option("--remember", is_flag=True, help="Record this export in each hitbox file, for --saved and F5.")
@click.option(
    "--saved",
    is_flag=True,
    help="Repeat each file's remembered exports, or those to --to. "
    "Nothing is written outside the folder given as INPUT, or as OUT.",
)
@force_option
def command(
    inputs: tuple[Path, ...],
    target: str | None,
    output: str | None,
    remember: bool,
    saved: bool,
    force: bool,
    **flags: Any,
) -> None:
    """Write hitbox files for an engine. What is dropped or approximated is reported.

    INPUT is a hitbox file, a wildcard or a folder, whose sub-folders are kept. A bad file does not stop the
    others, and an output that would not change is not touched.
    """
    if saved:
        if remember or any(value is not None for value in flags.values()):
            raise click.UsageError("--saved repeats what is remembered, so it takes no other options")
        done = export_saved(inputs, output, target=target, force=force)
    elif target is None or output is None:
        raise click.UsageError("give --to and -o, or --saved")
    else:
        options, files, out = chosen_options(target, flags), hitbox_files(inputs), Path(output)
        is_one_file = files == [inputs[0]]
        if is_folder(output) or not (is_one_file or out.suffix):
            done = export_files(inputs, target, out, options, force=force, remember=remember)
        elif len(files) == 1:
            done = export_file(files[0], target, as_path(output), options, force=force, remember=remember)
        else:
            raise click.UsageError(f"-o must be a folder for {len(files)} files; end it with /")
    _print(done)


def _print(done: ExportReport) -> None:
    for problem in done.problems:
        report(problem)
    for export in done.exports:
        path = next(iter(export.files))
        named = [str(file) for file in export.written if file == path or file in export.loaders]
        pictures = len(export.written) - len(named)
        if export.written:
            say(f"Wrote {' and '.join([*named, *([counted(pictures, 'picture')] if pictures else [])])}")
        elif len(done.exports) == 1:
            say(f"{path} is up to date")
    failed = sum(problem.severity == "error" for problem in done.problems)
    if len(done.exports) + failed > 1:
        written = sum(bool(export.written) for export in done.exports)
        say(f"{written:,} written, {len(done.exports) - written:,} unchanged, {failed:,} failed")
    if failed:
        raise click.exceptions.Exit(1)


command.params += format_flags()

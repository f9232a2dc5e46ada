"""Export, and Repeat the exports. The exporters load numpy, so each function imports them itself."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hitbox_editor.gui.commands.opening import usual_path
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.tasks import with_progress
from hitbox_editor.gui.widgets.messages import ask, show_error
from hitbox_editor.model.names import counted
from hitbox_editor.model.progress import Cancelled
from hitbox_editor.reimport import watched_files
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.storage.overwrite import claim
from hitbox_editor.storage.paths import stem_of

if TYPE_CHECKING:
    from hitbox_editor.exporters import Export
    from hitbox_editor.exporters.saved import SavedExport


def export(ctx: Context) -> None:
    from hitbox_editor.exporters.saved import with_export
    from hitbox_editor.gui.dialogs.export import ExportDialog
    from hitbox_editor.gui.documents.exporting import confirm

    session, usual = ctx.commit_pending(), usual_path(ctx)
    dialog = ExportDialog(ctx.window, session, usual.with_name(stem_of(usual)))
    if not dialog.run():
        return
    choice, remember = dialog.choice, dialog.remember.isChecked()
    if run_exports(ctx, [choice], dialog.agreed) and remember:
        confirm(choice, session)
        session.set_for_good(lambda document: with_export(document, choice, session.path))


def export_again(ctx: Context) -> None:
    """Runs the remembered exports that the user has confirmed, and opens the dialog for any other."""
    from hitbox_editor.gui.documents.exporting import is_confirmed, remembered

    session = ctx.commit_pending()
    exports = remembered(session.committed, session.path)
    confirmed = [each for each in exports if is_confirmed(each, session)]
    run_exports(ctx, confirmed)
    if not exports or confirmed != exports:
        export(ctx)


def run_exports(ctx: Context, choices: Sequence[SavedExport], agreed: bool = False) -> bool:
    """Exports, and returns whether all did. Unless `agreed`, it asks before replacing someone's own file."""
    paths: list[str] = []
    warnings: list[str] = []
    for choice in choices:
        try:
            warnings += _run(ctx, choice, agreed).warnings
            paths.append(str(choice.path) if len(choices) == 1 else choice.path.name)
        except Cancelled:
            ctx.workspace.refuse("Not exported: cancelled.")
            return False
        except HitboxError as error:
            show_error(ctx.window, "Cannot export", error)
    if paths:
        rest = f", with {counted(len(warnings), 'warning')}: {warnings[0]}" if warnings else ""
        ctx.workspace.tell(f"Exported {', '.join(paths)}{rest}")
    return len(paths) == len(choices)


def _run(ctx: Context, choice: SavedExport, agreed: bool) -> Export:
    from hitbox_editor.exporters.run import objections, plan_export, write_export

    session, document = ctx.session, ctx.session.committed
    if choice.path == session.path:
        raise HitboxError(f"{choice.path}: is the hitbox file itself; choose another name for the output")
    output = claim(choice.path)
    plan = with_progress(
        ctx.window,
        "Export",
        lambda _: plan_export(
            document, choice.target, choice.path, choice.options, loader_folder=choice.loader_folder
        ),
    )
    found = objections(plan, choice.target, document, output)
    file = next((file for file in found if not (agreed and file == choice.path)), None)
    if file and ask(ctx.window, "Export", f"{file} {found[file]}. Replace it?", "Replace") != "Replace":
        raise Cancelled
    inputs = [*watched_files(document), *([session.path] if session.path else [])]
    return write_export(plan, choice.target, document, output, inputs, force=True)

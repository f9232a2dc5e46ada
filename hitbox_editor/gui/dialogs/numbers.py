"""A dialog of numbers whose edit shows on the canvas as they change."""

from collections.abc import Callable, Sequence

from hitbox_editor.edits.selection import Selection
from hitbox_editor.gui.context import Context
from hitbox_editor.gui.dialogs.base import FormDialog
from hitbox_editor.gui.widgets.controls import NumberBox
from hitbox_editor.model import Frame
from hitbox_editor.model.names import counted


def edit_by_numbers(
    ctx: Context,
    title: str,
    fields: Sequence[tuple[NumberBox, float]],
    edit: Callable[..., Frame],
    parts: Selection | None = None,
) -> None:
    """Shows the dialog, and commits on OK. `edit` takes the frame and each field's value.

    With `parts` it edits all selected frames, and `edit` takes each one's own parts before the values.
    """
    session, dialog = ctx.session, FormDialog(ctx.window, title)
    session.interrupt()

    def show() -> None:
        values = [box.value() for box, _ in fields]
        if parts is None:
            done = session.draft(lambda frame: edit(frame, *values))
        else:
            done = session.draft_parts(parts, lambda frame, own: edit(frame, own, *values))
        if done:
            dialog.say(counted(len(session.frame.used_ids()), "vertex", "vertices"))

    def refuse(reason: str) -> None:
        dialog.say(reason, error=True)

    for box, value in fields:
        box.setValue(value)
        box.setKeyboardTracking(True)
        box.valueChanged.connect(show)
        dialog.form.addRow(box.accessibleName(), box)
    fields[0][0].setFocus()
    fields[0][0].selectAll()
    session.refused.connect(refuse)
    show()
    accepted = dialog.run(aside=True)
    session.refused.disconnect(refuse)
    session.commit(title) if accepted else session.cancel()

"""Commands that choose the main view, and how it looks."""

from hitbox_editor.gui.context import Context
from hitbox_editor.gui.options import BACKDROPS


def show_view(ctx: Context, name: str) -> None:
    """Puts a view in the middle of the window or, if it is there already, brings the canvas back."""
    ctx.finish_typing()
    ctx.options["centre"] = "canvas" if ctx.options["centre"] == name else name
    if name == "canvas":
        ctx.canvas.setFocus()


def next_backdrop(ctx: Context) -> None:
    colours, current = list(BACKDROPS.values()), ctx.options["backdrop"]
    ctx.options["backdrop"] = colours[
        (colours.index(current) + 1) % len(colours) if current in colours else 0
    ]


def choose_display(ctx: Context) -> None:
    from hitbox_editor.gui.dialogs.display import DisplayDialog

    DisplayDialog(ctx.window, ctx.options).run(aside=True)

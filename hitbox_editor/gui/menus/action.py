"""A row of a menu's table, and the conditions under which rows are enabled."""

from collections.abc import Callable
from operator import attrgetter
from typing import NamedTuple

from hitbox_editor.gui.context import Context

Condition = Callable[[Context], object]


class Action(NamedTuple):
    key: str
    text: str
    run: Callable[[Context], object]
    """May raise `HitboxError`, which the window shows."""
    keys: str = ""
    """Shortcuts, with spaces between them."""
    icon: str = ""
    when: Condition | None = None
    checked: Condition | None = None
    needs_document: bool = True
    short: str = ""
    """Its text on a button."""


Menu = tuple[tuple[Action | str, ...], ...]
"""Groups of entries, with a separator between groups. A string names a submenu of files."""


def toggle(option: str, text: str, keys: str = "", icon: str = "") -> Action:
    def run(ctx: Context) -> None:
        ctx.options[option] = not ctx.options[option]

    return Action(option, text, run, keys, icon, checked=lambda ctx: ctx.options[option])


def choice(option: str, value: str, text: str) -> Action:
    def run(ctx: Context) -> None:
        ctx.options[option] = value

    return Action(f"{option}_{value}", text, run, checked=lambda ctx: ctx.options[option] == value)


def has_vertices(fewest: int, most: float = float("inf")) -> Condition:
    return lambda ctx: fewest <= len(ctx.session.selection.vertices) <= most


has_selection: Condition = attrgetter("session.selection")
has_zones: Condition = attrgetter("session.selection.zones")
has_art: Condition = attrgetter("session.frame.image")


def has_named(ctx: Context) -> object:
    return ctx.session.selection.zones or ctx.session.selection.points


def is_annotated(ctx: Context) -> bool:
    return ctx.session.frame.is_annotated()


def is_sheet(ctx: Context) -> bool:
    return len(ctx.session.document.frames) > 1


def is_annotated_sheet(ctx: Context) -> bool:
    return is_sheet(ctx) and is_annotated(ctx)

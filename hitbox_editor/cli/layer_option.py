"""The flag by which `import` and `trace` name Aseprite layers."""

import click

from hitbox_editor.importers.aseprite.roles import ROLES


def _parse(ctx: click.Context, param: click.Parameter, values: tuple[str, ...]) -> dict[str, str] | None:
    parts = [value.rpartition("=") for value in values if value != "auto"]
    if any(not name or role not in ROLES for name, _, role in parts):
        raise click.BadParameter(f"give NAME=ROLE, where ROLE is one of {', '.join(ROLES)}; or auto")
    return {name: role for name, _, role in parts} if values else None


layer_option = click.option(
    "--layer",
    "layers",
    metavar="NAME=ROLE",
    multiple=True,
    callback=_parse,
    help="What an Aseprite layer or group is: a kind of zone or point, origin, art or ignore. Repeatable.",
)

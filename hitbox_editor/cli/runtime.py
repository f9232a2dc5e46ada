"""`hitbox-editor runtime`."""

from pathlib import Path

import click

from hitbox_editor import runtime
from hitbox_editor.cli.common import PATH, say
from hitbox_editor.storage.atomic import write_atomic


@click.command("runtime")
@click.argument("folder", metavar="DIR", type=PATH)
def command(folder: Path) -> None:
    """Copy the runtime into a game, as the package DIR/hitbox_runtime."""
    source = Path(runtime.__file__).parent
    target = folder / "hitbox_runtime"
    for module in sorted(source.rglob("*.py")):
        write_atomic(target / module.relative_to(source), module.read_bytes())
    write_atomic(target / "py.typed", b"")
    say(f"Wrote {target}. In the game: from hitbox_runtime import Body, load")

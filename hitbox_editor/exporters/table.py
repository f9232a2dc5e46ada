"""The table of formats. A new one is a module with an `EXPORTER`, named here."""

from hitbox_editor.exporters.base import Exporter
from hitbox_editor.exporters.formats import box2d, hitbox_json, libgdx, love, phaser, unity
from hitbox_editor.exporters.formats.godot import scene as godot
from hitbox_editor.exporters.formats.godot import tileset as godot_tileset
from hitbox_editor.exporters.formats.tiled import tileset as tiled
from hitbox_editor.runtime.errors import HitboxError, brief

EXPORTERS: dict[str, Exporter] = {
    exporter.key: exporter
    for exporter in (
        hitbox_json.EXPORTER,
        phaser.EXPORTER,
        godot.GODOT4,
        godot.GODOT3,
        godot_tileset.EXPORTER,
        tiled.EXPORTER,
        box2d.EXPORTER,
        love.EXPORTER,
        libgdx.EXPORTER,
        unity.EXPORTER,
    )
}


def exporter_for(target: str) -> Exporter:
    if target not in EXPORTERS:
        raise HitboxError(f"no export format {brief(target)}; there are {', '.join(EXPORTERS)}")
    return EXPORTERS[target]

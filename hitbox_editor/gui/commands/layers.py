"""Choosing which Aseprite layers are zones, points and art."""

import glob

from hitbox_editor.gui.context import Context
from hitbox_editor.importers.source import aseprite_images, source_of
from hitbox_editor.reimport.update import with_layers


def has_layers(ctx: Context) -> object:
    return aseprite_images(ctx.session.committed)


def choose_layers(ctx: Context) -> None:
    from hitbox_editor.art.aseprite.file import read_sprite
    from hitbox_editor.gui.dialogs.layers import LayersDialog
    from hitbox_editor.importers.aseprite.layers import layer_roles

    session = ctx.session
    session.interrupt()
    source = source_of(session.committed)
    chosen = dict(source.layers or {}) if source else {}
    roles = {
        sprite.layers[index].path: role.kind
        for sprite in map(read_sprite, aseprite_images(session.committed))
        for index, role in reversed(layer_roles(sprite, chosen).items())  # Topmost first, as in Aseprite.
    }
    dialog = LayersDialog(ctx.window, roles)
    if dialog.run():
        changed = {glob.escape(path): role for path, role in dialog.roles.items() if role != roles[path]}
        merged, notes = with_layers(session.committed, changed)
        session.edit_document("Aseprite layers", lambda _: merged)
        session.set_notes(notes)

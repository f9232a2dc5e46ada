"""Art with its zones and points, as a contact sheet or an animated GIF."""

from hitbox_editor.pictures.contact_sheet import contact_sheet
from hitbox_editor.pictures.gif import gif_bytes

__all__ = ["contact_sheet", "gif_bytes"]

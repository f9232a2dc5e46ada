"""The order in which the canvas paints a session."""

from PySide6.QtGui import QColor, QImage, QPainter

from hitbox_editor.gui.canvas import backdrop, hull
from hitbox_editor.gui.canvas.view import Mapping
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.options import Options
from hitbox_editor.gui.widgets import theme
from hitbox_editor.gui.widgets.pixels import art_of
from hitbox_editor.model import Frame


def paint_scene(
    painter: QPainter, mapping: Mapping, session: Session, options: Options, overlay: QImage | None
) -> None:
    frame, selection = session.frame, session.selection
    ghosts = _neighbours(session) if options["onion"] else []
    painter.fillRect(painter.window(), QColor(theme.current().canvas))
    if options["backdrop"]:
        painter.fillRect(mapping.image, backdrop.plain_colour(options["backdrop"]))
    else:
        backdrop.paint_checkerboard(painter, mapping.image, mapping.zoom)
    for ghost in ghosts:
        backdrop.paint_ghost_art(painter, mapping, ghost)
    backdrop.paint_image(painter, mapping, art_of(frame), 1 if overlay is None else 0.45)
    backdrop.paint_image(painter, mapping, overlay)
    if options["pixel_grid"]:
        backdrop.paint_grid(painter, mapping)
    backdrop.paint_axes(painter, mapping, frame)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for ghost in ghosts:
        hull.paint_ghost_zones(painter, mapping, ghost)
    plain, focus = overlay is None, hull.zones_in_focus(frame, selection)
    fill = options["fill"] if plain else 0
    hull.paint_zones(painter, mapping, frame, focus, triangles=options["triangles"] and plain, fill=fill)
    if options["labels"]:
        hull.paint_labels(painter, mapping, frame, selection)
    hull.paint_vertices(painter, mapping, frame, selection)
    for point in frame.points:
        hull.paint_point(painter, mapping, point, selected=point.name in selection.points)


def _neighbours(session: Session) -> list[Frame]:
    sequence = session.sequence
    if session.index not in sequence:
        return []
    step = sequence.index(session.index)
    indices = {sequence[step - 1], sequence[(step + 1) % len(sequence)]} - {session.index}
    return [session.document.frames[index] for index in sorted(indices)]

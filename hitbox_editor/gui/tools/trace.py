"""Tools that tell Auto-fit which pixels to trace."""

import math

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from hitbox_editor.art.frames import frame_image
from hitbox_editor.gui.canvas.hull import paint_marquee
from hitbox_editor.gui.canvas.view import Mapping
from hitbox_editor.gui.tools.base import Pointer, Tool
from hitbox_editor.runtime.errors import HitboxError


class RegionTool(Tool):
    key = "region"
    label = "Trace a region"
    shortcut = "X"
    hint = "Drag a box around part of the art to fit a zone to it. Enter applies the fit."
    refines_fit = True

    def drop(self, start: Pointer, pointer: Pointer) -> None:
        frame = self.session.frame
        us, vs = zip(frame.to_image(*start.at), frame.to_image(*pointer.at), strict=True)
        left, top = max(0, round(min(us))), max(0, round(min(vs)))
        right, bottom = min(frame.size[0], round(max(us))), min(frame.size[1], round(max(vs)))
        if right > left and bottom > top:
            self.canvas.fit_requested.emit({"region": (left, top, right - left, bottom - top)})
        else:
            self.canvas.workspace.refuse("That box holds none of the art.")

    def paint(
        self, painter: QPainter, mapping: Mapping, start: Pointer | None, pointer: Pointer | None
    ) -> None:
        if start is not None and pointer is not None:
            paint_marquee(painter, QRectF(mapping.to_screen(start.at), pointer.screen))


class ColourTool(RegionTool):
    key = "colour"
    label = "Trace a colour"
    shortcut = "W"
    hint = (
        "Click the art to fit a zone to the pixels of that colour. Enter applies it; Shift+A, on more frames."
    )

    def drop(self, start: Pointer, pointer: Pointer) -> None:
        self.click(pointer)

    def click(self, pointer: Pointer) -> None:
        frame = self.session.frame
        u, v = (math.floor(value) for value in frame.to_image(*pointer.at))
        try:
            image = frame_image(frame)
        except HitboxError as error:
            self.canvas.workspace.refuse(str(error))
            return
        pixel = image.getpixel((u, v)) if 0 <= u < image.width and 0 <= v < image.height else None
        if isinstance(pixel, tuple) and pixel[3]:
            self.canvas.fit_requested.emit({self.key: pixel[:3]})
        else:
            self.canvas.workspace.refuse("There is no colour there: click on the art.")

    def paint(
        self, painter: QPainter, mapping: Mapping, start: Pointer | None, pointer: Pointer | None
    ) -> None:
        pass


class BackgroundTool(ColourTool):
    key = "background"
    label = "Pick the background"
    shortcut = "Shift+W"
    hint = "Click the colour that Auto-fit should take as empty, for art without transparency."

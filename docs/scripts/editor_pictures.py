"""Work through the first hull in the real window, and take the manual's pictures on the way.

python -m docs.scripts.editor_pictures
"""

import os
import shutil
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from tests.gui.driver import Driver
from tests.gui.first_character import FIGHTER, first_character, write_strips
from tests.inputs import ROOT, SAMPLES

IMAGES = ROOT / "docs" / "images"
WING = ((-20, 6), (-7, -10), (-23, -12), (-16, 6), (-7, 7), (-14, -13), (-16, -2), (-20, -2))
"""Landmarks on the sample ship, in no order."""
_ARROW = ((0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12))


class Recorder:
    def __init__(self, ui):
        self.ui, self.frames, self.durations = ui, [], []
        self.cursor = QPoint(700, 300)

    def picture(self):
        self.ui.settle()
        image = self.ui.window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
        return Image.frombuffer(
            "RGB", image.size().toTuple(), bytes(image.bits()), "raw", "RGB", image.bytesPerLine()
        )

    def still(self, name):
        ui = self.ui
        ui.wait(lambda: ui.window.context.checker.document is ui.session.committed)
        ui.wait(lambda: ui.panel("autofit").is_measured)
        self.picture().save(IMAGES / f"{name}.png", optimize=True)

    def frame(self, ms):
        picture = self.picture()
        arrow = [(self.cursor.x() + x, self.cursor.y() + y) for x, y in _ARROW]
        ImageDraw.Draw(picture).polygon(arrow, fill="white", outline="black")
        self.frames.append(picture)
        self.durations.append(ms)

    def glide(self, to, steps=4):
        start, end = self.cursor, self.ui.spot(to)
        for step in range(1, steps + 1):
            self.cursor = start + (end - start) * (step / steps)
            self.ui.move(self.cursor)
            self.frame(60)

    def click(self, widget):
        self.glide(self.ui.within(widget))
        self.ui.click(self.cursor)
        self.frame(500)

    def drag(self, start, end, name=None, steps=6):
        self.glide(start)
        self.ui.mouse("MousePress", self.cursor)
        self.glide(end, steps)
        self.ui.mouse("MouseRelease", self.cursor)
        self.frame(350)
        if name:
            self.ui.type(name)
            self.frame(450)

    def save(self, name):
        """One palette for all frames, so that a frame stores only what changed."""
        sample = Image.new("RGB", (self.frames[0].width, 2 * self.frames[0].height))
        sample.paste(self.frames[0])
        sample.paste(self.frames[-1], (0, self.frames[0].height))
        palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self.frames)
        first.save(IMAGES / f"{name}.gif", save_all=True, append_images=rest, duration=self.durations, loop=0)


def first_hull(ui, folder):
    film = Recorder(ui)
    ui.open(shutil.copy(SAMPLES / "ship.png", folder))
    film.frame(700)
    film.click(ui.window.notice.buttons[0])
    film.still("first-fit")
    ui.keys("Ctrl+M", "K")
    film.drag((-7, 20), (-7, -20), "left_wing")
    film.drag((-9, 10), (9, 10), "nose")
    film.drag((-9, -14), (9, -14), "engine")
    ui.keys("V")
    ui.double_click((0, -2))
    ui.type("body")
    ui.keys("Ctrl+Shift+A")
    film.still("first-zones")
    ui.keys("M")
    film.drag((-18, 6), (-18, 14))
    ui.keys("V")
    stage = ui.panel("preview").stage
    grip = ui.within(stage, QPoint(stage.width() * 3 // 4, stage.height() // 2 - 10))
    film.drag(grip, grip + QPoint(-58, -30), steps=10)
    film.still("first-preview")
    for _ in range(24):
        ui.panel("preview").advance(130)
        film.frame(60)
    film.frame(1500)
    film.save("demo")
    ui.session.mark_saved(ui.session.path, None)
    ui.keys("Ctrl+W")


def landmarks(ui, folder):
    ui.open(shutil.copy(SAMPLES / "ship.png", folder))
    ui.keys("L")
    ui.click(*WING)
    ui.move(ui.within(ui.window.status))
    Recorder(ui).still("first-landmarks")
    ui.session.mark_saved(ui.session.path, None)
    ui.keys("V", "Ctrl+W")


def sheet(ui):
    ui.open(SAMPLES / "fighter.png")
    ui.command("light theme")
    ui.panel("timeline").choose("kick")
    ui.keys(".", ".")
    ui.window.workspace.tell("")
    Recorder(ui).still("editor")
    ui.keys("F3")
    ui.session.go_to(ui.session.index, ui.session.sequence)
    ui.wait(lambda: not ui.window.centre.overview.cards.scores.waiting)
    Recorder(ui).still("overview")


def character(ui, folder):
    def pause(stage):
        if stage == "attack":
            ui.keys("Shift+E")
            ui.type("thud")
            ui.keys(",", ",", ",", "Shift+E")
            ui.type("whoosh")
            strip = ui.panel("timeline").strip
            ui.click(ui.within(strip.viewport(), strip.cell(2, len(strip.rows) - 1).center()))
        ui.window.workspace.tell("")
        Recorder(ui).still(f"character-{stage}")

    lab = first_character(ui, write_strips(folder / "fighter"), FIGHTER, pause).window()
    lab.resize(1100, 620)
    ui.settle()
    lab.grab().save(str(IMAGES / "character-reach.png"))
    lab.close()
    ui.activate()
    ui.window.context.options["in_ticks"] = False
    ui.session.mark_saved(ui.session.path, None)
    ui.keys("V", "Ctrl+W")


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HITBOX_EDITOR_HOME"] = folder
        app = QApplication(["pictures", "-style", "fusion"])
        ui = Driver((1180, 680))
        ui.command("dark theme")
        landmarks(ui, Path(folder))
        first_hull(ui, Path(folder))
        ui.window.resize(1366, 740)
        character(ui, Path(folder))
        sheet(ui)
        ui.close()
        app.quit()


if __name__ == "__main__":
    main()

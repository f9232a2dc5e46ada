"""How quickly the real window starts and answers.

    python -m tests.benchmarks.editor [--json]

It uses the display if there is one, and otherwise Qt's offscreen platform.
"""

import compileall
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from hitbox_editor.edits.shapes import add_box, add_outline
from hitbox_editor.importers import import_path
from hitbox_editor.storage.hitbox_file import open_document, save_document
from tests.gui.driver import Driver
from tests.inputs import ROOT, SAMPLES

STARTS, STEPS, ROUNDS = 31, 60, 5

# Both programs end as soon as the widget that matters has finished its first paint.
EMPTY_WINDOW = """
import os
from PySide6.QtWidgets import QApplication, QMainWindow
class Window(QMainWindow):
    def paintEvent(self, event):
        super().paintEvent(event)
        os._exit(0)
app = QApplication([])
window = Window()
window.show()
app.exec()
"""
EDITOR = """
import os, sys
from hitbox_editor.cli.main import main
from PySide6.QtWidgets import QApplication
def watched(loop=QApplication.exec):
    Canvas = sys.modules["hitbox_editor.gui.canvas.canvas"].Canvas
    def painted(canvas, event, paint=Canvas.paintEvent):
        paint(canvas, event)
        os._exit(0 if canvas.session.frame.zones else 1)
    Canvas.paintEvent = painted
    loop()
QApplication.exec = watched
main()
"""


def startup():
    def seconds(*program):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", *program], check=True, stderr=subprocess.DEVNULL)
        return time.perf_counter() - start

    # An installation has bytecode, and a checkout may not.
    compileall.compile_dir(ROOT / "hitbox_editor", quiet=1)
    runs = [(seconds(EDITOR, SAMPLES / "ship.hitbox.json"), seconds(EMPTY_WINDOW)) for _ in range(STARTS + 1)]
    # Each start is compared with the one next to it, as a shared machine's speed drifts within seconds.
    rows = [(editor, empty, editor / empty) for editor, empty in runs[1:]]
    return [statistics.median(column) for column in zip(*rows, strict=True)]


def write_documents(folder):
    """The sample ship alone, on each of 1,000 frames, with 500 or 4,000 vertices, and with 200 zones."""
    ship = open_document(SAMPLES / "ship.hitbox.json")
    frame, sheet, art = (
        ship.frames[0],
        Image.new("RGBA", (48 * 40, 48 * 25)),
        Image.open(SAMPLES / "ship.png"),
    )
    for index in range(1000):
        sheet.paste(art, (index % 40 * 48, index // 40 * 48))
    sheet.save(folder / "sheet.png")
    large = import_path(folder / "sheet.png", (48, 48)).document
    frames = tuple(
        replace(frame, name=cell.name, image=cell.image, region=cell.region) for cell in large.frames
    )
    boxes = bare = replace(frame, zones=(), vertices={}, mirror_x=None)

    def wavy(count, on):
        angles = (2 * math.pi * i / count for i in range(count))
        outline = [((r := 20 + 2 * math.cos(12 * a)) * math.cos(a), r * math.sin(a)) for a in angles]
        return add_outline(on, "hull", outline)

    dense = wavy(500, replace(bare, mirror_x=frame.mirror_x))
    for i in range(200):
        x, y = i % 20 * 2 - 20, i // 20 * 4 - 20
        boxes = add_box(boxes, f"box_{i}", (x, y), (x + 2, y + 4))
    documents = {"single": ship, "large": replace(large, frames=frames), "dense": ship.with_frame(0, dense)}
    documents |= {"zones": ship.with_frame(0, boxes), "vertices": ship.with_frame(0, wavy(4000, bare))}
    for name, document in documents.items():
        save_document(document, folder / f"{name}.hitbox.json")


def drag_steps(ui, path):
    """Milliseconds for each mouse move of a drag, with all the repainting that it causes."""
    ui.open(path)
    ui.window.docks.reveal("timeline")  # So that the canvas has one size for all documents.
    ui.wait(lambda: ui.window.context.checker.document is ui.session.committed)
    ui.settle()
    x, y = max(ui.frame.vertices.values())
    ui.hold((x, y), (x + 1, y))
    times = []
    for step in range(STEPS):
        before, start = ui.frame, time.perf_counter()
        ui.move((x + 2 + step % 2, y))
        QApplication.processEvents()
        times.append(1000 * (time.perf_counter() - start))
        assert ui.session.has_draft and ui.frame.vertices != before.vertices
    ui.keys("Esc")
    ui.mouse("MouseRelease", (x, y))
    return times


def knife_ratio(ui, path):
    """The time of a mouse move of the knife across the hull, over that of a repaint alone, and the former."""
    ui.open(path)
    ui.wait(lambda: ui.window.context.checker.document is ui.session.committed, 120)
    ui.canvas.options["tool"] = "knife"
    ui.hold((-23, 1), (23, 1))
    moves, repaints = [], []
    for step in range(STEPS):
        for times, act in ((moves, partial(ui.move, (23, 1 + step % 2))), (repaints, ui.canvas.update)):
            start = time.process_time()
            act()
            QApplication.processEvents()
            times.append(1000 * (time.process_time() - start))
    ui.keys("Esc")
    ui.mouse("MouseRelease", (23, 1))
    return statistics.median(moves) / statistics.median(repaints), statistics.median(moves)


def preview_frames(ui):
    times = []
    for _ in range(STEPS * ROUNDS):
        start = time.perf_counter()
        ui.panel("preview").advance(100)
        ui.panel("preview").stage.repaint()
        QApplication.processEvents()
        times.append(1000 * (time.perf_counter() - start))
    return times


def idle_percent(ui):
    ui.stop_watching()
    for seconds in (1, 2):
        loop, start = QEventLoop(), time.process_time()
        QTimer.singleShot(1000 * seconds, loop.quit)
        loop.exec()
    return 100 * (time.process_time() - start) / seconds


def measure(folder):
    editor, empty, startup_ratio = startup()
    app = QApplication([])
    write_documents(folder)
    ui = Driver()
    times = {"single": [], "large": [], "dense": []}
    for _ in range(ROUNDS):
        for name, steps in times.items():
            steps += drag_steps(ui, folder / f"{name}.hitbox.json")
    single, large = statistics.median(times["single"]), statistics.median(times["large"])
    figures = {
        "startup_ratio": startup_ratio,
        "large_drag_ratio": large / single,
        "drag_ms_p95": statistics.quantiles(times["dense"], n=20)[-1],
        "preview_ms_p95": statistics.quantiles(preview_frames(ui), n=20)[-1],
        "startup_ms": 1000 * editor,
        "empty_window_ms": 1000 * empty,
        "single_drag_ms": single,
        "large_drag_ms": large,
        "idle_cpu_percent": idle_percent(ui),
    }
    for name in ("zones", "vertices"):
        ratio, ms = knife_ratio(ui, folder / f"{name}.hitbox.json")
        figures |= {f"knife_{name}_ratio": ratio, f"knife_{name}_ms": ms}
    ui.close()
    return {key: round(value, 2) for key, value in figures.items()} | {"platform": app.platformName()}


def main():
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HITBOX_EDITOR_HOME"] = os.path.join(folder, "settings")
        figures = measure(Path(folder))
    print(
        json.dumps(figures) if "--json" in sys.argv else "\n".join(f"{k:18} {v}" for k, v in figures.items())
    )


if __name__ == "__main__":
    main()

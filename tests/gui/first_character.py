"""The steps of docs/first-character.md, for its test and its pictures."""

from typing import NamedTuple

from PIL import Image
from PySide6.QtCore import QPoint

from hitbox_editor import authoring as a
from hitbox_editor.art.frames import frame_image
from hitbox_editor.gui.lab.window import LabWindow
from tests.gui.driver import press
from tests.gui.test_strips import drop
from tests.inputs import SAMPLES


class Plan(NamedTuple):
    """What the artist decides. A box is two opposite corners, in pixels from the frame's centre."""

    hurt: dict
    push: tuple
    attack: str
    active: range
    """The attack's active steps."""
    hit: tuple
    ticks: tuple


FIGHTER = Plan(
    {"head": ((-10, 24), (6, 8)), "body": ((-16, 8), (10, -31))},
    ((-12, 12), (3, -31)),
    "kick",
    range(2, 4),
    ((10, 7), (28, -5)),
    (3, 4, 2, 2, 5, 6),
)


def write_strips(folder):
    """Saves each animation of the sample fighter as a strip."""
    document = a.open_document(SAMPLES / "fighter.hitbox.json")
    folder.mkdir()
    for animation in document.animations:
        images = [frame_image(document.frames[index]) for index in dict.fromkeys(animation.frames)]
        width, height = images[0].size
        strip = Image.new("RGBA", (width * len(images), height))
        for number, image in enumerate(images):
            strip.paste(image, (width * number, 0))
        strip.save(folder / f"{animation.name}.png")
    return folder


def first_character(ui, folder, plan, pause=lambda stage: None):
    """Works through the page, and returns the reach view. `pause` is called with each finished stage."""
    strip, details = ui.panel("timeline").strip, ui.panel("inspector")

    def cell(column, row=None, along=0.5):
        box = strip.cell(column, row)
        point = QPoint(box.x() + round(along * box.width()), box.center().y())
        assert strip.viewport().rect().contains(point), "the timeline would have to be scrolled"
        return ui.within(strip.viewport(), point)

    def first_frame(name):
        return next(each.frames[0] for each in ui.session.document.animations if each.name == name)

    def draw(name, box, kind=None):
        ui.drag(*box)
        ui.type(name)
        if kind:
            ui.pick(details.kind, kind)

    ui.expect(press("Cut into frames"))
    drop(ui, [folder])
    ui.settle()
    ui.gestures += 2  # the drop, and the dialog's button

    ui.click(cell(first_frame("idle")))
    ui.keys("B")
    for number, (name, box) in enumerate(plan.hurt.items()):
        draw(name, box, None if number else "hurt")
    draw("push", plan.push)
    ui.click(cell(first_frame("idle")))
    ui.keys("Ctrl+A", "Ctrl+F", "Ctrl+Shift+K")
    pause("body")

    ui.click(cell(first_frame(plan.attack) + plan.active[0], "move"))
    draw("strike", plan.hit, "hit")
    table = details.properties
    ui.click(ui.within(table.viewport(), table.visualRect(table.model().index(0, 0)).center()))
    ui.type("damage")
    ui.type("12")
    row = strip.rows.index(("zone", "strike"))
    ui.drag(cell(plan.active[0], row, 0.9), cell(plan.active[-1], row, 0.9))
    ui.click(cell(-1, "duration"), cell(0, "duration"))
    ui.type("\t".join(map(str, plan.ticks)))
    ui.gestures += len(plan.ticks) - 1  # each Tab
    ui.push("Loop the animation")
    pause("attack")

    ui.keys("F7")
    view = ui.window.findChild(LabWindow).view
    ui.wait(lambda: not view.busy)
    ui.settle()
    return view

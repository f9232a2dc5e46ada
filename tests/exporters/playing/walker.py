"""A character and a platform, which the scripts in `harness/playing` play in each engine."""

import json
import shutil
from dataclasses import replace

from hitbox_editor.exporters import export_document
from hitbox_editor.model import Animation, Event, Point, Zone
from tests.checks.hulls import document_of, frame_with
from tests.exporters.engines import HARNESS, run

FEET = Zone("feet", properties={"friction": 0.9, "restitution": 0.25, "density": 2})
EVENTS = ["left", "right", "left", "right", "left"]
"""Those of the first 700 ms of the walk."""


def walker():
    """The feet are the same on the walk's three frames. The origin is off centre, under them."""

    def pose(index):
        torso = (Zone("torso", "hurt"), (-4, 10, 8 + index, 30))
        frame = frame_with((FEET, (-6, 0, 9, 10)), torso, name=f"walk{index}")
        return replace(frame, origin=(20, 44), region=(48 * index, 0, 48, 48)).with_point(
            Point("gun", (12, 20), 14)
        )

    fist = Zone("fist", "hit", circles=((20, 25, 3),))
    ledge = frame_with((Zone("ledge", properties={"one_way": True}), (-24, -8, 24, 0)), name="platform")
    events = (Event(2, "right", {"volume": 0.5}), Event(0, "left"))
    return document_of(
        pose(0),
        pose(1).with_zone(fist),
        pose(2),
        ledge,
        frame_with(name="empty"),
        animations=(Animation("walk", (0, 1, 2), (100, 50, 150), events=events),),
    )


def prepare(folder, target, output, *scripts, **options):
    export_document(walker(), target, folder / output, options)
    (folder / "package.json").write_text('{"type": "module"}')
    for script in scripts:
        shutil.copy(HARNESS / script, folder)


def facts(folder, *command):
    """Runs a script, each of whose lines is `NAME = JSON`."""
    lines = (line.partition(" = ") for line in run(folder, *command).splitlines())
    return {name: json.loads(value) for name, _, value in lines if value}

"""From strips to a character whose attack's reach can be read, counting the gestures.

A gesture is a click, a drag, a shortcut, or a typed word with its Enter or Tab.
"""

import shutil

import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

from hitbox_editor.runtime import Animator, Body, World, load
from tests.gui.first_character import FIGHTER, Plan, first_character, write_strips
from tests.inputs import SHARED, needs_shared

PIRATE = Plan(
    {"head": ((-11, 25), (17, -10)), "body": ((-15, -10), (17, -28))},
    ((-7, 10), (13, -28)),
    "attack",
    range(1, 3),
    ((22, 4), (50, -30)),
    (5, 2, 9),
)


@pytest.mark.parametrize(
    ("plan", "phases"),
    [
        pytest.param(PIRATE, ["startup 5", "active 11"], marks=needs_shared, id="pirate"),
        pytest.param(FIGHTER, ["startup 7", "active 4", "recovery 11"], id="ours"),
    ],
)
def test_a_character_and_its_reach_take_at_most_40_gestures(ui, tmp_path, plan, phases):
    folder = tmp_path / "hero"
    shutil.copytree(SHARED / "characters/pirate-strips", folder) if plan is PIRATE else write_strips(folder)
    folder.chmod(0o755)
    view = first_character(ui, folder, plan)
    ui.gestures += 1
    QTest.keySequence(view.window().windowHandle(), QKeySequence("Ctrl+S"))
    assert ui.gestures <= 40 and not ui.session.modified
    assert [band.labels[0] for band in ui.panel("timeline").strip.contents.bands] == phases

    document, move = ui.session.document, ui.session.chosen_animation
    for index, frame in enumerate(document.frames):
        is_active = index in [move.frames[step] for step in plan.active]
        strike = {"strike": "hit"} if is_active else {}
        assert {z.name: z.kind for z in frame.zones} == {
            "head": "hurt",
            "body": "hurt",
            "push": "push",
        } | strike
        assert plan.push[0] in [frame.vertices[vertex] for vertex in frame.zone("push").vertex_ids()]

    # Both face each other, so the strike's front meets the front of the hurt zones.
    reach = plan.hit[1][0] + plan.hurt["body"][1][0]
    whole_move = view.chart.accessibleDescription().splitlines()[0]
    assert f"–{reach}" in whole_move and f"–{reach} px" in view.verdict.text()

    for distance, damage in ((reach - 0.5, [12]), (reach + 0.5, [])):
        hitbox, world = load(ui.session.path), World()
        world.add(Body(hitbox, x=distance, flip_x=True, frame="idle_0"))
        animator, dealt = Animator(world.add(Body(hitbox))), []
        animator.play(plan.attack)
        for _ in range(2 * sum(plan.ticks)):
            animator.advance(1000 / 60)
            dealt += [hit.zone_a.properties["damage"] for hit in animator.strikes(world)]
        assert dealt == damage

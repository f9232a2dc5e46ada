"""One zone on many frames, and a move's timing and events, through the timeline and Details."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint

from hitbox_editor import authoring as a
from hitbox_editor.geometry.mesh import zone_area
from hitbox_editor.gui.canvas.extent import extent_of
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.gui.panels.properties import PropertyTable
from hitbox_editor.model import Document, blank_frame
from hitbox_editor.model.palette import zone_colour
from tests.gui.driver import press
from tests.inputs import SAMPLES


def character():
    """Returns `idle` on frames 0-2 and `cut` on 3-6. `body` is 1 px further right on each frame."""
    document = Document(tuple(blank_frame(f"f{index}", (64, 64)) for index in range(7)))
    document = a.set_animation(document, "idle", frames=[0, 1, 2])
    document = a.set_animation(document, "cut", frames=[3, 4, 5, 6], loop=False)
    for index in range(7):
        document = a.add_box(document, "body", (index - 20, -10, index, 10), kind="hurt", frames=index)
    document = a.add_box(document, "blade", (10, 0, 24, 8), kind="hit", frames=4)
    return a.set_zone(document, "blade", properties={"damage": 5})


def show(ui, document):
    ui.window.workspace.add(Session(document, "hero"))
    ui.settle()
    ui.settle()  # The timeline takes its height a pass later.
    return ui


@pytest.fixture
def hero(ui):
    return show(ui, character())


def spot(ui, column, row=None, along=0.5):
    """Returns the window position of a thumbnail, or of a cell in a lane or in a zone's row."""
    strip = ui.panel("timeline").strip
    box = strip.cell(column, strip.rows.index(("zone", row)) if ("zone", row) in strip.rows else row)
    return ui.within(strip.viewport(), QPoint(box.x() + round(along * box.width()), box.center().y()))


def each(ui, name, read):
    return [read(frame, zone) if (zone := frame.zone(name)) else None for frame in ui.session.document.frames]


def side(ui, name, which):
    return each(ui, name, lambda frame, zone: zone_area(frame, zone).bounds[which])


def values(ui, name, key):
    return each(ui, name, lambda _, zone: zone.properties.get(key, "-"))


def set_property(ui, row, column, text):
    table = ui.panel("inspector").properties
    ui.click(ui.within(table.viewport(), table.visualRect(table.model().index(row, column)).center()))
    ui.type(text)


def choose(box, row):
    box.setCurrentIndex(row)
    box.activated.emit(row)


def test_kind_colour_hide_and_lock_go_by_name(hero):
    hero.click(spot(hero, 1, "body"))
    hero.fill(hero.panel("inspector").kind, "push")
    hero.keys("H", "Ctrl+L")
    looks = each(hero, "body", lambda f, z: (z.kind, zone_colour(f, z), z.hidden, z.locked))
    assert looks == [("push", "#f5e050", True, True)] * 7 and hero.steps == 3


def test_unrelated_sprites_and_frames_that_disagree_stay_as_they_are(ui):
    show(ui, replace(character(), animations=()))
    ui.click(spot(ui, 1, "body"))
    ui.keys("H")
    assert each(ui, "body", lambda _, zone: zone.hidden) == [False, True, *[False] * 5]
    ui.keys("Ctrl+Z")
    show(ui, a.set_zone(character(), "body", kind="sensor", frames=[5, 6]))
    ui.click(spot(ui, 1, "body"))
    assert ui.panel("inspector").sharing.text.text() == "The kind is sensor on 2 other frames."
    ui.fill(ui.panel("inspector").kind, "solid")
    assert each(ui, "body", lambda _, zone: zone.kind) == ["solid"] * 5 + ["sensor"] * 2


def test_a_property_is_set_once_and_can_differ_visibly(hero):
    sharing, strip = hero.panel("inspector").sharing, hero.panel("timeline").strip
    hero.click(spot(hero, 1, "body"))
    set_property(hero, 0, 0, "armour\r2")
    assert values(hero, "body", "armour") == [2] * 7 and not sharing.text.isVisible()
    choose(sharing.scope, 2)
    set_property(hero, 0, 1, "9")
    assert sharing.text.text() == "armour is 2 on 6 other frames." and sharing.text.isVisible()
    assert strip.contents.unusual == {(1, "body")}
    choose(sharing.scope, 0)
    hero.click(spot(hero, 4, "body"))
    set_property(hero, 0, 1, "3")
    set_property(hero, 0, 0, "shield\r")
    assert values(hero, "body", "shield") == [3, 9, 3, 3, 3, 3, 3]
    choose(sharing.scope, 1)
    set_property(hero, 0, 1, "4")
    assert values(hero, "body", "shield") == [3, 9, 3, 4, 4, 4, 4]
    hero.settle()
    hero.push("Use these on all frames")
    assert values(hero, "body", "shield") == [4] * 7 and not strip.contents.unusual


def test_a_zone_drawn_under_a_known_name_takes_its_usual_settings(ui):
    document = a.add_box(character(), "blade", (0, 0, 5, 5), frames=[3, 5])
    show(ui, a.set_zone(document, "blade", properties={"damage": 99}, frames=5))
    ui.click(spot(ui, 6))
    ui.keys("B")
    ui.drag((12, 12), (20, 20))
    ui.type("blade")
    assert values(ui, "blade", "damage")[3:] == [5, 5, 99, 5]
    assert each(ui, "blade", lambda _, zone: zone.kind)[3:] == ["hit"] * 4


def test_a_new_name_goes_to_the_frames_that_set_on_names(ui):
    show(ui, a.set_zone(character(), "body", kind="sensor", frames=6))
    ui.click(spot(ui, 1, "body"))
    ui.name("torso")
    assert each(ui, "torso", lambda *_: True) == [True] * 6 + [None] and ui.steps == 1
    choose(ui.panel("inspector").sharing.scope, 2)
    ui.name("chest")
    assert each(ui, "chest", lambda *_: True) == [None, True, *[None] * 5]


def test_zones_that_nobody_has_named_are_renamed_one_by_one(ui):
    show(ui, a.add_box(character(), "zone", (20, 20, 25, 25)))
    ui.click(spot(ui, 1, "zone"))
    ui.name("hat")
    assert each(ui, "hat", lambda *_: True) == [None, True, *[None] * 5]


def test_shortcuts_work_after_a_kind_is_chosen_from_the_list(hero):
    hero.click(spot(hero, 1, "body"))
    hero.pick(hero.panel("inspector").kind, "sensor")
    hero.keys(".")
    assert (hero.session.index, hero.frame.zone("body").kind) == (2, "sensor")


@pytest.mark.parametrize(("name", "keys"), [("push", ()), ("legs", ("Shift+K",))])
def test_resizing_a_box_leaves_a_held_one_or_another_kind_from_the_same_corner(hero, name, keys):
    hero.session.kind = "hurt"
    hero.keys("B")
    hero.drag((-20, -10), (-12, -24))
    hero.type(name)
    hero.keys(*keys, "V")
    hero.click((-8, 4))
    hero.fill(hero.panel("inspector").box["left"], "-26")
    assert side(hero, "body", 0)[0] == -26 and set(side(hero, name, 0)) == {-20, None}


def test_moving_a_box_does_not_squeeze_one_that_shares_its_corner(ui):
    show(ui, a.add_box(character(), "head", (-8, 10, 0, 20), kind="hurt", frames=0))
    assert ui.frame.zone("head").vertex_ids() & ui.frame.zone("body").vertex_ids()
    ui.click((-10, 0))
    ui.keys("Left")
    assert (side(ui, "body", 2)[0], side(ui, "head", 2)[0]) == (-1, 0)


def test_going_to_a_flagged_frame_selects_what_to_correct(ui):
    document = a.open_document(SAMPLES / "fighter.hitbox.json")
    show(ui, document.with_frame(4, replace(document.frames[4], review=("head",))))
    ui.wait(lambda: ui.window.context.checker.art_problems)
    ui.keys("N")
    assert (ui.session.index, ui.session.selection.zones) == (4, ("head",))


def test_an_animation_made_across_others_shows_among_all_frames(ui):
    show(ui, a.set_animation(character(), "feint", frames=[2, 3]))
    ui.click(spot(ui, 3, "move"))
    assert ui.session.animation == "feint"


def test_known_properties_are_offered_and_keep_their_types(hero):
    hero.click(spot(hero, 4, "blade"))
    hero.push("Known properties")
    hero.from_menu("one_way\ttrue or false: blocks only from above")
    assert hero.frame.zone("blade").properties["one_way"] is True
    set_property(hero, 1, 1, "False")
    set_property(hero, 2, 0, "friction\rlots")
    assert "must be a number" in hero.status
    properties = hero.frame.zone("blade").properties
    assert properties == {"damage": 5, "one_way": False, "friction": 0.5} and properties["one_way"] is False


def test_a_drag_nudge_or_resize_applies_to_the_selected_frames(hero):
    hero.drag(spot(hero, 0, "body"), spot(hero, 2, "body"))
    assert extent_of(hero.session) == "Moving and resizing apply to 3 selected frames"
    hero.drag((-10, 2), (-12, 2))
    hero.keys("Left")
    assert side(hero, "body", 0) == [-23, -22, -21, -17, -16, -15, -14]
    hero.drag((-3, 10), (1, 14))
    assert side(hero, "body", 2) == [1, 2, 3, 3, 4, 5, 6] and side(hero, "body", 3)[2:4] == [14, 10]
    hero.fill(hero.panel("inspector").box["left"], "-5")
    assert side(hero, "body", 0)[:4] == [-5, -5, -5, -17] and hero.steps == 4
    hero.move((20, 20))
    hero.keys("Esc", "Esc")
    assert extent_of(hero.session) == ""


def test_a_held_zone_stays_the_same_through_its_animation(hero, tmp_path):
    hero.click(spot(hero, 4, "body"))
    hero.expect(press("Replace"))
    hero.keys("Shift+K", ".")
    assert extent_of(hero.session) == "“body” is held the same on 4 frames"
    hero.drag((-16, 10), (-18, 10))
    assert side(hero, "body", 0) == [-20, -19, -18, -18, -18, -18, -18]
    hero.keys("Shift+O")
    hero.click((3, -12))
    assert hero.frame.origin == (35, 44) and side(hero, "body", 0)[3:] == [-18] * 4
    a.save_document(hero.session.document, tmp_path / "a.hitbox.json")
    assert [f.zone("body").held for f in a.open_document(tmp_path / "a.hitbox.json").frames[2:5]] == [
        None,
        1,
        1,
    ]
    hero.keys("V")
    hero.click(spot(hero, 5, "body"))
    hero.command("stop holding")
    hero.click((-8, 3))
    hero.keys("Right")
    assert side(hero, "body", 0)[3:] == [-18, -18, -17, -18]


def test_the_ends_of_a_bar_set_its_frames(hero):
    hero.drag(spot(hero, 4, "blade", 0.9), spot(hero, 6, "blade", 0.9))
    assert values(hero, "blade", "damage") == [None] * 4 + [5] * 3 and hero.session.index == 6
    hero.drag(spot(hero, 4, "blade", 0.1), spot(hero, 9, "blade"))
    assert side(hero, "blade", 2) == [None] * 6 + [24] and hero.steps == 2
    end = hero.hold(spot(hero, 6, "blade", 0.1), spot(hero, 0, "blade", 0.1))
    assert side(hero, "blade", 2) == [24] * 7
    hero.keys("Esc")
    hero.mouse("MouseRelease", end)
    assert side(hero, "blade", 2) == [None] * 6 + [24] and hero.steps == 2
    hero.keys("Ctrl+L")
    hero.drag(spot(hero, 6, "blade", 0.1), spot(hero, 0, "blade"))
    assert side(hero, "blade", 2) == [None] * 6 + [24] and "locked" in hero.status


def test_the_timeline_shows_all_its_rows(ui):
    document = character()
    for number in range(8):
        document = a.add_circle(document, f"z{number}", (number, 0), 2, frames=0)
    strip = show(ui, document).panel("timeline").strip
    ui.wait(lambda: strip.cell(0, 9).bottom() <= strip.viewport().height(), 3)
    assert not strip.verticalScrollBar().maximum()


def test_durations_are_typed_in_ticks_and_give_the_phases(hero):
    timeline = hero.panel("timeline")
    hero.click(spot(hero, 5, "move"))
    hero.click(spot(hero, -1, "duration"))
    hero.click(spot(hero, 0, "duration"))
    hero.type("7\t1\t50ms")
    hero.drag(spot(hero, 2), spot(hero, 3))
    hero.keys("Shift+D")
    hero.type("0")
    assert "not a duration" in hero.status and hero.session.chosen_animation.durations_ms[2:] == (50, 100)
    hero.click(spot(hero, 3, "duration"))
    hero.type("4")
    timed = (7000 / 60, 1000 / 60, 4000 / 60, 4000 / 60)
    assert hero.session.chosen_animation.durations_ms == timed
    assert [band.labels[0] for band in timeline.strip.contents.bands] == [
        "startup 7",
        "active 1",
        "recovery 8",
    ]
    hero.expect(lambda dialog: (dialog.frames.setText("3-5"), press("OK")(dialog)))
    hero.push("Edit or rename the animation")
    assert hero.session.chosen_animation.durations_ms == timed[:3]


def test_events_are_typed_on_a_step_and_keep_their_properties(hero):
    def give_speed(dialog):
        table = dialog.findChild(PropertyTable)
        table.item(0, 0).setText("speed")
        table.item(0, 1).setText("4")
        press("OK")(dialog)

    hero.click(spot(hero, 4, "events"))
    hero.type("shoot, thud")
    hero.expect(give_speed)
    hero.command("event properties")
    hero.click(spot(hero, 4, "events"))
    hero.type("thud, fire")
    events = hero.session.document.animations[1].events
    assert [(e.step, e.name, e.properties) for e in events] == [(1, "thud", {}), (1, "fire", {"speed": 4})]
    hero.keys("Shift+E", "Del", "Return")
    assert hero.session.document.animations[1].events == () and hero.steps == 4
    hero.keys("Ctrl+Z")
    assert hero.session.document.animations[1].events == events

"""Events stay on their steps, and a file's own use of `events` is kept."""

import json
from dataclasses import replace

import jsonschema
import pytest

from hitbox_editor import authoring as a
from hitbox_editor.checks.file import schema
from hitbox_editor.edits.frames import drop_frames
from hitbox_editor.model import Document, blank_frame
from hitbox_editor.runtime import Animator, Body, load
from tests.reimport.test_merge import again, opened, write


def played(*frames):
    """Returns eight frames and the animation `move`, which has an event on each step, named by a letter."""
    document = Document(tuple(blank_frame(f"f{index}", (8, 8)) for index in range(8)))
    document = a.set_animation(document, "move", frames=frames, durations_ms=range(1, len(frames) + 1))
    for step in range(len(frames)):
        document = a.add_event(document, "move", step, "abcdefgh"[step])
    return document


def letters(document):
    animation = document.animations[0]
    steps = range(len(animation.frames))
    return " ".join("".join(e.name for e in animation.events if e.step == step) or "." for step in steps)


def test_a_game_gets_each_event_on_its_tick(tmp_path):
    document = a.set_animation(played(0, 1, 2), "move", ticks=[1, 7, 2], loop=False)
    document = a.add_event(document, "move", 2, "c", properties={"speed": 3})
    a.save_document(document, path := tmp_path / "a.hitbox.json")
    assert a.open_document(path) == document and document.animations[0].durations_ms[0] == 1000 / 60
    jsonschema.validate(json.loads(path.read_bytes()), schema())
    animator = Animator(Body(load(path)))
    animator.play("move")
    seen = [(tick, e.name, e.properties) for tick in range(1, 12) for e in animator.advance(1000 / 60)]
    assert seen == [(1, "a", {}), (1, "b", {}), (8, "c", {"speed": 3})]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ((0, 1, 2), (5, 0, 1, 6, 2), ". a b . c"),
        ((0, 1, 2), (0, 2), "a c"),
        ((0, 1, 2), (2, 1, 0), "c b a"),
        ((0, 1, 2), (4, 5, 6), "a b c"),
        ((0, 1, 2, 1), (0, 2, 1), "a c d"),
        ((0, 1, 2, 1), (0, 1, 7, 1, 0), "a b c d ."),
    ],
)
def test_events_and_durations_stay_on_their_steps(before, after, expected):
    document = a.set_animation(played(*before), "move", frames=after)
    assert letters(document) == expected
    durations = [100 if each == "." else "abcd".index(each) + 1 for each in expected.split()]
    assert list(document.animations[0].durations_ms) == durations


def test_a_dropped_frame_takes_only_its_own_events():
    assert letters(drop_frames(played(0, 1, 2, 1, 3), {1})) == "a c e"


@pytest.mark.parametrize("own_timing", [False, True])
@pytest.mark.parametrize(
    ("seeds", "expected"), [([0, 9, 1, 2, 3], "a . b . c"), ([0, 2, 3], "a b c"), ([3, 2, 1, 0], "c . b a")]
)
def test_events_follow_their_art_through_a_reimport(tmp_path, seeds, expected, own_timing):
    document = opened("binary", tmp_path, range(4), only=())
    name = document.animations[0].name
    for step, event in ((0, "a"), (1, "b"), (3, "c")):
        document = a.add_event(document, name, step, event)
    document = a.set_animation(document, name, ticks=3) if own_timing else document
    write("binary", tmp_path, seeds)
    assert letters(again(document)[0]) == ("a b . c" if own_timing else expected)


@pytest.mark.parametrize(
    ("events", "read", "warnings"),
    [
        ({"2": "thud"}, 0, 1),
        (None, 0, 1),
        ([], 0, 0),
        (["thud", {"step": 1, "name": "x", "sound": "y"}, {"frame": 1}, {"step": 9, "name": "z"}], 1, 3),
    ],
)
def test_a_file_with_events_of_its_own_is_saved_whole(tmp_path, events, read, warnings):
    a.save_document(played(0, 1), path := tmp_path / "a.hitbox.json")
    data = json.loads(path.read_bytes())
    data["animations"][0]["events"] = events
    path.write_text(json.dumps(data))
    jsonschema.validate(data, schema())
    document = a.open_document(path)
    a.save_document(document, path)
    assert json.loads(path.read_bytes()) == data and len(document.animations[0].events) == read
    assert [problem.code for problem in a.check(document)].count("ignored-event") == warnings


def test_an_event_never_replaces_a_field_of_the_files_own():
    document = a.remove_event(played(0), "move", "a")
    document = replace(document, animations=(replace(document.animations[0], extra={"events": "mine"}),))
    with pytest.raises(a.HitboxError, match="not a list"):
        a.add_event(document, "move", 0, "thud")


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda d: a.add_event(d, "walk", 0, "x"), "no animation 'walk'"),
        (lambda d: a.add_event(d, "move", 2, "x"), "from 0 to 1"),
        (lambda d: a.remove_event(d, "move", "a", step=1), "no event 'a' on step 1"),
        (lambda d: a.set_animation(d, "move", ticks=[1, 2, 3]), "each of the 2 steps"),
        (lambda d: a.set_animation(d, "move", ticks=1, durations_ms=1), "not both"),
        (lambda d: a.set_animation(d, "new", frames=[]), "at least one frame"),
        (lambda d: a.remove_animation(a.remove_animation(d, "move"), "move"), "no animation"),
    ],
)
def test_a_bad_argument_is_named(edit, cause):
    with pytest.raises(a.HitboxError, match=cause):
        edit(played(0, 1))

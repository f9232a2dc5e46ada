"""What `check` notes without failing, and `accept`."""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from hitbox_editor import authoring as a
from hitbox_editor.cli.group import cli
from tests.inputs import SAMPLES


@pytest.fixture(autouse=True)
def art(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("fighter.png", "fighter.hitbox.json", "ship.png", "ship.hitbox.json"):
        shutil.copy(SAMPLES / name, tmp_path)


def run(line, code=0):
    result = CliRunner().invoke(cli, line.split(), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def notes(path="."):
    result = json.loads(run(f"check {path} --json --strict").stdout)
    assert (result["problems"], result["warnings"]) == ([], 0)
    return [(note["code"], note["frame_name"] or Path(note["file"]).name) for note in result["notes"]]


def emptied(document):
    return document.with_frame(6, replace(document.frames[6], zones=(), vertices={}))


SLIPS = {
    "empty-frame": (emptied, "walk_2"),
    "odd-kind": (lambda doc: a.set_zone(doc, "fist", kind="solid", frames="punch_3"), "punch_3"),
    "odd-property": (
        lambda doc: a.set_zone(doc, "head", properties={"weakness": 3}, frames="kick_0"),
        "kick_0",
    ),
    "odd-origin": (lambda doc: a.set_origin(doc, (36, 32), frames="idle_1"), "idle_1"),
}


@pytest.mark.parametrize("code", SLIPS)
def test_a_slip_is_a_note_that_fails_only_when_asked_for(code):
    slip, frame = SLIPS[code]
    assert notes() == []
    a.save_document(slip(a.open_document("fighter.hitbox.json")), "fighter.hitbox.json")
    assert notes() == [(code, frame)]
    result = run("check . --strict --fail-on no-hitbox")
    assert result.stderr.startswith("note: ") and result.stdout == "Checked 2 files: no problems, 1 note\n"
    run(f"check . --fail-on no-hitbox --fail-on {code}", 1)


def test_frames_in_no_animation_may_differ():
    fighter = replace(a.open_document("fighter.hitbox.json"), animations=())
    for slip, _ in SLIPS.values():
        fighter = slip(fighter)
    assert a.check(fighter) == []


def test_art_with_no_hitbox_file_is_noted_but_not_our_own_pictures():
    for name in ("new/orc.png", ".cache/thumbnail.png", "ship_tscn_art/ship.png", "boss_art/boss.png"):
        os.mkdir(os.path.dirname(name))
        shutil.copy("ship.png", name)
    Path("ship.tscn").touch()
    run("render ship.hitbox.json -o review.png")
    assert notes() == [("no-hitbox", "boss.png"), ("no-hitbox", "orc.png")]
    assert notes("ship.hitbox.json") == []


def test_accept_keeps_the_hull_and_the_flag_and_goes_on_past_a_bad_file():
    ship = a.open_document("ship.hitbox.json")
    a.save_document(ship.with_frame(0, replace(ship.frames[0], review=True)), "ship.hitbox.json")
    image = Image.open("ship.png").convert("RGBA")
    image.paste("red", (2, 2, 6, 6))
    image.save("ship.png")
    assert "[stale]" in run("check ship.hitbox.json").stderr
    untouched = os.stat("fighter.hitbox.json").st_mtime_ns
    Path("bad.hitbox.json").write_text("{")
    result = run("accept .", 1)
    assert "bad.hitbox.json" in result.stderr and result.stdout.endswith("Accepted 1 frame in 2 files\n")
    accepted = a.open_document("ship.hitbox.json")
    assert [problem.code for problem in a.check(accepted)] == ["review"]
    assert (accepted.frames[0].zones, accepted.frames[0].vertices) == (
        ship.frames[0].zones,
        ship.frames[0].vertices,
    )
    assert os.stat("fighter.hitbox.json").st_mtime_ns == untouched
    assert run("accept ship.hitbox.json").stdout == "Accepted 0 frames in 1 file\n"

import json

import pytest
from click.testing import CliRunner

from hitbox_editor.cli.group import cli
from hitbox_editor.storage.hitbox_file import save_document
from tests.checks.hulls import document_of, frame_with
from tests.inputs import REFERENCE_SHIP, SAMPLES, needs_shared


def check(*args):
    return CliRunner().invoke(cli, ["check", *map(str, args)], catch_exceptions=False)


@pytest.fixture
def sound(tmp_path):
    path = tmp_path / "sound.hitbox.json"
    save_document(document_of(frame_with(("body", (0, 0, 8, 8)))), path)
    return path


def edit(path, change):
    data = json.loads(path.read_text())
    change(data["frames"][0])
    path.write_text(json.dumps(data))


def test_the_samples_pass_strictly():
    result = check(SAMPLES, "--strict")
    assert (result.exit_code, result.stderr) == (0, "")


@needs_shared
def test_the_gaps_of_the_reference_ship_fail_only_a_strict_check():
    result = check(REFERENCE_SHIP)
    assert result.exit_code == 0
    assert "ship.hitbox.json: frame 'ship': a shot can pass through a hairline gap" in result.stderr
    assert check(REFERENCE_SHIP, "--strict").exit_code == 1


def test_json_output_names_the_position_and_goes_on_after_a_bad_file(tmp_path):
    save_document(document_of(frame_with(("a", (0, 0, 8, 8)), ("b", (9, 0, 12, 8)))), tmp_path / "gap.json")
    result = check(tmp_path / "none.json", tmp_path / "gap.json", "--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, result.stderr) == (1, "")
    assert [report[key] for key in ("ok", "files", "errors", "warnings")] == [False, 2, 1, 1]
    missing, gap = report["problems"]
    assert (missing["code"], missing["message"]) == ("unreadable", "no such file")
    assert [gap[key] for key in ("code", "frame", "frame_name", "position")] == ["gap", 0, "ship", [8.5, 4]]


def test_every_structural_fault_is_listed_once(sound):
    edit(sound, lambda frame: (frame.update(size=[0, 4], rotated="no"), frame["zones"][0].update(kind=7)))
    result = check(sound)
    assert result.exit_code == 1
    places = [line.split(": ")[2] for line in result.stderr.splitlines()]
    assert sorted(places) == ["frames[0].rotated", "frames[0].size", "frames[0].zones[0].kind"]


@pytest.mark.parametrize(
    ("change", "code", "exit_code"),
    [
        (lambda zone: zone["triangles"].append([0, 1, 1]), "flat-triangle", 0),
        (lambda zone: zone["triangles"].pop(), "convex-mismatch", 1),
        (
            lambda zone: zone.update(convex=[[zone["convex"][0][i] for i in (0, 2, 1, 3)]]),
            "convex-mismatch",
            1,
        ),
        (lambda zone: zone["triangles"].append([0, 1, 99]), "structure", 1),
    ],
)
def test_faults_of_a_file_edited_by_hand(sound, change, code, exit_code):
    assert check(sound, "--strict").stdout == "Checked 1 file: no problems\n"
    edit(sound, lambda frame: change(frame["zones"][0]))
    result = check(sound)
    assert (result.exit_code, result.stderr.split()[-1]) == (exit_code, f"[{code}]")


def test_folders_and_wildcards_are_expanded_and_matching_nothing_fails(sound, tmp_path):
    assert check(tmp_path).stdout == check(tmp_path / "*.json").stdout == "Checked 1 file: no problems\n"
    (tmp_path / "empty").mkdir()
    assert check(tmp_path / "empty").exit_code == check(tmp_path / "*.none").exit_code == 1


def test_wrong_calls(sound):
    assert [check(*args).exit_code for args in ([], [sound, "--target", "x"], [sound, "--y-down"])] == [2] * 3

import json

import pytest
from click.testing import CliRunner

from hitbox_editor.cli.group import cli
from hitbox_editor.exporters import EXPORTERS
from hitbox_editor.importers import import_path
from hitbox_editor.model import Point, Zone
from hitbox_editor.storage.hitbox_file import save_document
from tests.checks.hulls import document_of, frame_with, painted
from tests.importers import samples


def export(*args):
    return CliRunner().invoke(cli, ["export", *map(str, args)], catch_exceptions=False)


@pytest.fixture
def source(tmp_path):
    frame = frame_with(("body", [(0, 0), (8, 0), (0, 6)])).with_point(Point("gun", (2, 3), 45))
    frame = painted(
        frame.with_zone(Zone("eye", circles=((1, 2, 3),))), tmp_path / "ship.png", (20, 18, 32, 24)
    )
    save_document(document_of(frame), tmp_path / "ship.hitbox.json")
    return tmp_path / "ship.hitbox.json"


def test_json_with_y_down_and_a_scale(source, tmp_path):
    out = tmp_path / "game" / "ship.json"
    result = export(source, "--to", "json", "-o", out, "--y-down", "--scale", "2")
    assert (result.exit_code, result.stderr) == (0, "")
    data = json.loads(out.read_text())
    frame = data["frames"][0]
    assert (data["y_axis"], data["scale"], frame["image"]) == ("down", [2, 2], "../ship.png")
    assert sorted(frame["vertices"]) == [[0, -12], [0, 0], [16, 0]]
    assert frame["zones"][1]["circles"] == [[2, -4, 6]]
    assert (frame["points"][0]["position"], frame["points"][0]["angle"]) == ([4, -6], -45)

    export(out, "--to", "json", "-o", out.with_name("same.json"))
    assert out.with_name("same.json").read_bytes() == out.read_bytes()
    export(out, "--to", "json", "-o", tmp_path / "back.json", "--y-up", "--scale", "1")
    assert (tmp_path / "back.json").read_bytes() == source.read_bytes()


def test_an_uneven_scale_reports_its_circles(source, tmp_path):
    result = export(source, "--to", "json", "-o", tmp_path / "a.json", "--scale", "2,1")
    assert result.exit_code == 0
    assert "circles became polygons, within 0.05 px: 'eye'" in result.stderr


@pytest.mark.parametrize("target", EXPORTERS)
def test_an_input_is_never_written_over(source, tmp_path, target):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for path in before:
        result = export(source, "--to", target, "-o", path)
        assert result.exit_code == 1
        assert "is one of the inputs" in result.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("target", EXPORTERS)
def test_a_folder_gets_the_usual_name(source, tmp_path, target):
    assert export(source, "--to", target, "-o", f"{tmp_path}/out/").exit_code == 0
    assert (tmp_path / "out" / f"ship{EXPORTERS[target].suffix}").stat().st_size > 100


@pytest.mark.parametrize("scale", ["0", "-1", "nan", "inf", "1,2,3", "", "two", "1e-30"])
def test_a_bad_scale_is_a_wrong_call(source, tmp_path, scale):
    result = export(source, "--to", "json", "-o", tmp_path / "a.json", "--scale", scale)
    assert (result.exit_code, (tmp_path / "a.json").exists()) == (2, False)


def test_a_missing_file_is_one_line(tmp_path):
    result = export(tmp_path / "none.json", "--to", "json", "-o", tmp_path / "a.json")
    assert (result.exit_code, result.stderr) == (1, f"error: {tmp_path / 'none.json'}: no such file\n")


@pytest.mark.parametrize("name", ["atlas.json", "ship.png", "ship.hitbox.json"])
def test_the_source_sheet_other_art_and_other_hulls_are_never_overwritten(source, tmp_path, name):
    sheet = samples.texturepacker(tmp_path / "atlas.json", {"a": samples.sprite(0)})
    save_document(import_path(sheet).document, tmp_path / "atlas.hitbox.json")
    before = (tmp_path / name).read_bytes()
    result = export(tmp_path / "atlas.hitbox.json", "--to", "phaser", "-o", tmp_path / name)
    assert result.exit_code == 1 and name in result.stderr and (tmp_path / name).read_bytes() == before

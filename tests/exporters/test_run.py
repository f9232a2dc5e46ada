"""What each format carries, what it reports, and the files that go beside it."""

import hashlib
from dataclasses import replace

import pytest
from PIL import Image

from hitbox_editor.exporters import EXPORTERS, export_document, plan_export
from hitbox_editor.model import Zone
from hitbox_editor.runtime.errors import HitboxError
from tests.checks.hulls import document_of, frame_with
from tests.exporters import engines
from tests.exporters.figures import sheet_document
from tests.exporters.helpers import BODY, planned


@pytest.mark.parametrize("target", EXPORTERS)
def test_planning_writes_nothing_and_gives_what_exporting_writes(tmp_path, target):
    document = sheet_document(tmp_path)
    path = tmp_path / "game" / f"ship{EXPORTERS[target].suffix}"
    plan = plan_export(document, target, path)
    assert not path.parent.exists()
    assert export_document(document, target, path) == plan
    assert {file: file.read_bytes() for file in path.parent.rglob("*") if file.is_file()} == plan.files
    before = path.stat()
    export_document(document, target, path)
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


@pytest.mark.parametrize("target", [key for key in EXPORTERS if key != "json"])
def test_how_the_source_file_is_written_changes_no_export(tmp_path, target):
    document = sheet_document(tmp_path)
    other = replace(document, y_axis="down", scale=(2.0, 3.0))
    assert plan_export(other, target, tmp_path / "a") == plan_export(document, target, tmp_path / "a")


@pytest.mark.parametrize("target", EXPORTERS)
def test_empty_zones_and_missing_images_export(tmp_path, target):
    frame = frame_with(BODY, image=tmp_path / "gone.png").with_zone(Zone("empty"))
    document = document_of(frame, replace(frame, name="part", region=(1, 1, 48, 48)), frame_with(name="bare"))
    assert "body" in planned(document, target, tmp_path / "a")[0]


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ("phaser", {"scale": 2}, "the format phaser has no option 'scale'"),
        ("box2d", {"pixels_per_metre": 0}, "pixels per metre: expected a number"),
        ("box2d", {"language": "cobol"}, "expected js or cpp"),
        ("love", {"loader": "yes"}, "expected true or false"),
        ("json", {"scale": [1, True]}, "expected one or two numbers"),
    ],
)
def test_bad_options_are_refused(tmp_path, target, options, message):
    with pytest.raises(HitboxError, match=message):
        plan_export(document_of(frame_with(BODY)), target, tmp_path / "a", options)


def test_an_edited_loader_is_kept_and_an_untouched_older_one_is_replaced(tmp_path):
    document, loader = document_of(frame_with(BODY)), tmp_path / "hitbox_love.lua"

    def export(**options):
        return export_document(document, "love", tmp_path / "ship.hitbox.lua", options)

    assert (export(loader=False).loaders, loader.exists()) == (frozenset(), False)
    assert export().loaders == {loader}
    current = loader.read_bytes()
    older = b"return {}\n"
    stamp = f"-- hitbox-editor loader {hashlib.sha256(older).hexdigest()[:12]}.\n".encode()
    for untouched in (stamp + older, current.replace(b"\n", b"\r\n")):
        loader.write_bytes(untouched)
        assert (export().warnings, loader.read_bytes()) == ((), current)
    for edited in (current + b"-- mine\n", older):
        loader.write_bytes(edited)
        done = export()
        assert (loader.read_bytes(), loader in done.files) == (edited, False)
        assert "has been edited, so it was kept" in done.warnings[0]
    with pytest.raises(HitboxError, match="is the name of the loader"):
        export_document(document, "love", loader)


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (
            "phaser",
            [
                "circles, which lie up to 0.35 px inside: 'radar', 'deck'",
                "'turned'",
                "flips in an atlas; pack without them: 'corner', 'symmetric'",
            ],
        ),
        ("libgdx", ["within 0.25 px: 'radar', 'deck'", "dropped: 'walk', 'once'", "isSensor yourself"]),
        ("tiled", ["are cut out into a_art", "loops every animation, also: 'once'"]),
        *((target, []) for target in ("json", "box2d", "love", "unity")),
        # The deck is of another kind on one frame.
        *((target, ["'deck' to 'deck_2'"]) for target in ("godot3", "godot4")),
    ],
)
def test_what_is_dropped_or_approximated_is_reported(tmp_path, target, expected):
    warnings = plan_export(sheet_document(tmp_path), target, tmp_path / "a").warnings
    assert len(warnings) == len(expected)
    assert all(part in warning for part, warning in zip(expected, warnings, strict=True))


@pytest.mark.parametrize("target", ["godot4", "tiled"])
def test_the_frames_of_a_gif_are_written_as_pictures(tmp_path, target):
    colours = [(255, 0, 0, 255), (0, 0, 255, 255)]
    red, blue = (Image.new("RGBA", (48, 48), colour) for colour in colours)
    red.save(tmp_path / "a.gif", save_all=True, append_images=[blue])
    frames = [
        replace(frame_with(BODY, name=n, image=tmp_path / "a.gif"), image_frame=i) for i, n in enumerate("aA")
    ]
    files = export_document(document_of(*frames), target, tmp_path / "out").files
    *_, last = (file for file in files if file.suffix == ".png")
    with Image.open(last) as image:
        assert image.getpixel((0, 0)) == colours[1]


def test_a_missing_engine_skips_unless_engines_are_required(monkeypatch):
    monkeypatch.delenv("HITBOX_REQUIRE_ENGINES", raising=False)
    with pytest.raises(pytest.skip.Exception, match="no-such-engine is not installed"):
        engines.program("no-such-engine")
    monkeypatch.setenv("HITBOX_REQUIRE_ENGINES", "1")
    with pytest.raises(pytest.fail.Exception, match="no-such-engine is not installed"):
        engines.program("no-such-engine")

"""Each export, loaded in its engine or read back, agrees with the runtime and lies on the art."""

from dataclasses import replace
from functools import partial

import pytest

from tests.exporters import drivers
from tests.exporters.figures import AWKWARD, awkward_document, sheet_document, upside_down
from tests.exporters.proof import POSES, compare, make_cases

DRIVERS = {
    "phaser3": partial(drivers.phaser, 3),
    "phaser4": partial(drivers.phaser, 4),
    "godot3": drivers.godot3,
    "tiled": drivers.tiled,
    "planck": drivers.planck,
    "box2d": drivers.box2d,
    "love": drivers.love,
    "libgdx": drivers.libgdx,
    "unity": drivers.unity,
    "unity loader": drivers.unity_loader,
}
VARIANTS = {
    "phaser3 without the loader": partial(drivers.phaser, 3, loader=False),
    "phaser4 without the loader": partial(drivers.phaser, 4, loader=False),
    "tiled as convex JSON": partial(drivers.tiled, name="ship.tsj", convex=True),
    "planck y down": partial(drivers.planck, y_down=True, pixels_per_metre=100),
    "box2d y down": partial(drivers.box2d, y_down=True, pixels_per_metre=100),
    "libgdx outlines": partial(drivers.libgdx, key="shapes"),
}


@pytest.mark.parametrize("engine", [*DRIVERS, *VARIANTS])
def test_the_engine_agrees_with_the_runtime(engine, tmp_path):
    document = sheet_document(tmp_path)
    cases = make_cases(document)
    answers = {**DRIVERS, **VARIANTS}[engine](document, tmp_path, cases)
    compare(document, cases, answers)
    if "sensors" in answers[0]:
        assert set(answers[0]["sensors"]) == {"radar"}
    if "mass" in answers[0]:
        # The mast and the deck; the sensor weighs nothing.
        assert answers[0]["mass"] == pytest.approx(300 + 608, rel=1e-3)


@pytest.mark.parametrize("engine", DRIVERS)
def test_the_proof_fails_on_a_flipped_axis(engine, tmp_path):
    document = sheet_document(tmp_path)
    cases = make_cases(document, POSES[1:2])[:3]
    answers = DRIVERS[engine](upside_down(document), tmp_path, cases)
    for case, answer in zip(cases, answers, strict=True):
        with pytest.raises(AssertionError, match="wrong zones"):
            compare(document, [case], [answer])


@pytest.mark.parametrize("engine", ["godot3", "tiled", "love"])
def test_the_proof_fails_on_art_that_is_one_pixel_off(engine, tmp_path):
    document = sheet_document(tmp_path)
    shifted = document.with_frame(2, replace(document.frames[2], trim_offset=(6, 3)))
    cases = make_cases(document, POSES[1:2])[2:3]
    answers = DRIVERS[engine](shifted, tmp_path, cases)
    with pytest.raises(AssertionError, match="the art is misplaced"):
        compare(document, cases, answers)


def test_the_probes_reach_each_zone_the_notch_and_the_hole(tmp_path):
    document = sheet_document(tmp_path)
    (case,) = make_cases(document, [(32, 24, 0)])[:1]
    (answer,) = drivers.unity(document, tmp_path, [case])
    hits = {
        (int(x), int(y)): set(names) for (x, y), names in zip(case["probes"], answer["hits"], strict=True)
    }
    places = [(12, 9), (48, 36), (48, 9), (15, 30), (21, 15), (33, 21), (36, 36)]
    assert [hits[place] for place in places] == [
        {"mast"},
        {"deck"},
        {"radar"},
        {"deck", "radar"},
        *[set()] * 3,
    ]


@pytest.mark.parametrize("engine", DRIVERS)
def test_awkward_names_stay_text(engine, tmp_path):
    folder = tmp_path / "deep" / "game"
    folder.mkdir(parents=True)
    # Phaser's export renames this one where it is a key, which has a test of its own.
    names = [name for name in AWKWARD if name != "__proto__" or not engine.startswith("phaser")]
    document = awkward_document(folder, names)
    cases = make_cases(document, POSES[:1], step=5)
    compare(document, cases, DRIVERS[engine](document, folder, cases))
    assert [path.name for path in (*tmp_path.iterdir(), *folder.parent.iterdir())] == ["deep", "game"]

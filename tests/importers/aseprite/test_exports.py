"""JSON exports whose list of frames is not the sprite's, and typed properties."""

import json
import struct

import pytest

from hitbox_editor.importers import import_path
from hitbox_editor.runtime import HitboxError
from tests.importers import samples
from tests.importers.helpers import area, steps
from tests.importers.samples import slice_of, sprite

TAGS = [("idle", 0, 1), ("run", 2, 4), ("bite", 5, 6)]
MOVING = slice_of("hitbox", *((number, number, 0, 2, 2) for number in range(7)))
"""Its x is the number of the sprite's frame."""


def exported(folder, names, tags=TAGS, slices=(MOVING,)):
    listed = [{"name": name, "from": first, "to": last} for name, first, last in tags]
    path = samples.aseprite_json(folder / "a.json", [sprite(n) for n in range(len(names))], listed, slices)
    data = json.loads(path.read_text())
    for entry, name in zip(data["frames"], names, strict=True):
        entry["filename"] = name
    return import_path(samples.write_json(path, data))


def named(pattern, *numbers):
    return [pattern.format(number) for number in numbers]


WITHOUT_THE_THIRD = [0, 1, 3, 4, 5, 6], {"idle": (0, 1), "run": (2, 3), "bite": (4, 5)}
WHOLE = list(range(7)), {"idle": (0, 1), "run": (2, 3, 4), "bite": (5, 6)}


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (named("cat {}.aseprite", 0, 1, 3, 4, 5, 6), WITHOUT_THE_THIRD),
        (named("cat_{:03}.png", 1, 2, 4, 5, 6, 7), WITHOUT_THE_THIRD),
        (
            [f"cat #{name}.aseprite" for name in ("idle 0", "idle 1", "run 1", "run 2", "bite 0", "bite 1")],
            WITHOUT_THE_THIRD,
        ),
        (["idle_0", "idle_1", "run_3", "run_4", "bite_5", "bite_6"], WITHOUT_THE_THIRD),
        (["idle1", "idle2", "run2", "run3", "bite1", "bite2"], WITHOUT_THE_THIRD),
        (named("cat #run {}.aseprite", 0, 1, 2), ([2, 3, 4], {"run": (0, 1, 2)})),
        (named("cat {}.aseprite", 4, 5, 6), ([4, 5, 6], {"run": (0,), "bite": (1, 2)})),
        (named("cat (a) {}.ase", *range(7)) + named("cat (b) {}.ase", 2, 5), ([*range(7), 2, 5], WHOLE[1])),
        (named("cat{}", *range(1, 8)), WHOLE),
        (["idle 0", "idle 1", "run 0", "run 1", "run 2", "bite 0", "bite 1"], WHOLE),
        (list("abcdefg"), WHOLE),
    ],
)
def test_tags_and_slices_are_placed_by_the_numbers_in_the_names(tmp_path, names, expected):
    imported = exported(tmp_path, names)
    document = imported.document
    assert ([area(frame, "hitbox").bounds[0] for frame in document.frames], steps(document)) == expected
    assert bool(imported.warnings) == (expected[1] != WHOLE[1])


def test_a_gap_is_found_though_no_tag_passes_the_end(tmp_path):
    imported = exported(tmp_path, named("cat {}.aseprite", 0, 2, 3, 4), [("run", 2, 3)], ())
    assert steps(imported.document) == {"run": (1, 2)}


def test_one_tag_that_was_numbered_anew_keeps_its_frames(tmp_path):
    document = exported(tmp_path, named("cat {}.aseprite", 1, 2), [("jab", 0, 1)]).document
    assert [area(frame, "hitbox").bounds[0] for frame in document.frames] == [1, 2]
    assert steps(document) == {"jab": (0, 1)}


@pytest.mark.parametrize(
    "names", [list("abcdef"), named("cat {}.ase", *range(7)) + named("dog {}.ase", *range(7))]
)
def test_names_that_do_not_say_leave_out_all_that_counts_frames(tmp_path, names):
    imported = exported(tmp_path, names, slices=[MOVING, slice_of("body", (0, 1, 1, 4, 4))])
    assert list(steps(imported.document)) == ["a"] and imported.document.frames[0].item_names() == ["body"]
    assert [warning.code for warning in imported.warnings] == ["frames-unknown"]


def test_a_range_that_counts_from_zero_again_is_warned_of(tmp_path):
    warnings = exported(tmp_path, named("cat {}.aseprite", 0, 1, 2)).warnings
    assert "all tags and slices are misplaced" in warnings[-1].message


def test_frames_of_one_name_are_all_read(tmp_path):
    path = samples.texturepacker(
        tmp_path / "a.json", {f"cat{n}": sprite(n) for n in range(3)}, meta={"slices": []}
    )
    path.write_text(path.read_text().replace("cat1", "cat0").replace("cat2", "cat0"))
    imported = import_path(path)
    assert len({frame.region for frame in imported.document.frames}) == 3
    assert {warning.code for warning in imported.warnings} == {"renamed"}


def test_typed_properties_in_json(tmp_path):
    data = {"data": '{"a": 1, "b": 1}', "properties": {"b": {"c": True}}}
    tag = {"name": "go", "from": 0, "to": 0, "data": "fast", "properties": {"speed": 2}}
    path = samples.aseprite_json(
        tmp_path / "a.json", [sprite(0)], [tag], [slice_of("z", (0, 1, 1, 4, 4), **data)]
    )
    document = import_path(path).document
    assert document.frames[0].zones[0].properties == {"a": 1, "b": {"c": True}}
    assert document.animations[0].properties == {"data": "fast", "speed": 2}


def test_typed_properties_in_a_binary_file(tmp_path):
    typed = samples.typed_user_data
    values = {
        "on": struct.pack("<HB", 1, 1),
        "damage": struct.pack("<Hh", 4, -300),
        "fixed": struct.pack("<Hi", 10, 3 << 15),
        "stun": struct.pack("<Hf", 11, 0.1),
        "sound": struct.pack("<HH2s", 13, 2, b"ow"),
        "push": struct.pack("<Hii", 14, 3, -4),
        "mixed": struct.pack("<HIHHBHB", 17, 2, 0, 3, 7, 1, 0),
        "inner": struct.pack("<HIH1sHIHBB", 18, 1, 1, b"v", 17, 2, 3, 1, 2),
    }
    chunks = [
        samples.palette_chunk([(0, 0, 0, 0)]),
        typed({"lives": struct.pack("<HB", 3, 9)}),
        samples.layer(),
    ]
    chunks += [samples.slice_chunk("z", (1, 1, 4, 4)), typed(values), samples.cel(sprite(0))]
    document = import_path(samples.aseprite(tmp_path / "a.ase", [chunks])).document
    assert document.properties == {"lives": 9}
    assert document.frames[0].zones[0].properties == {
        "on": True,
        "damage": -300,
        "fixed": 1.5,
        "stun": 0.1,
        "sound": "ow",
        "push": {"x": 3, "y": -4},
        "mixed": [7, False],
        "inner": {"v": [1, 2]},
    }
    chunks[4] = typed({"deep": struct.pack("<H", 17) + struct.pack("<IH", 1, 17) * 2000})
    with pytest.raises(HitboxError, match="nested more than"):
        import_path(samples.aseprite(tmp_path / "b.ase", [chunks]))

"""The schema and the runtime's reader accept the same files."""

import copy
import json
import re
from dataclasses import replace

import jsonschema
import pytest

from hitbox_editor.checks.file import schema
from hitbox_editor.model import Animation, Point, Zone
from hitbox_editor.runtime.errors import HitboxError
from hitbox_editor.runtime.reading.validation import validate
from hitbox_editor.storage.encode import to_data
from tests.checks.hulls import document_of, frame_with
from tests.inputs import REFERENCE_SHIP, SAMPLES, needs_shared

VALIDATOR = jsonschema.Draft202012Validator(schema())
BEYOND_A_SCHEMA = re.compile(r"out of range for|is already the name|durations for")
ODD_VALUES = [
    None,
    True,
    0,
    1,
    2,
    -1,
    1.0,
    0.5,
    1e-10,
    2e9,
    "",
    "up",
    [],
    [1],
    [1, 2],
    [0, 1, 2],
    [[0, 0]],
    {},
]


def fullest_file(tmp_path):
    """Has every field that saving can write."""
    common = {"properties": {"a": 1}, "editor": {"other": 1}}
    zone = Zone("a", circles=((1, 2, 3),), colour="#102030", hidden=True, locked=True, is_box=True, twin="a")
    frame = frame_with((replace(zone, **common), (0, 0, 4, 4)))
    frame = replace(
        frame.with_zone(Zone("b", triangles=((7, 8, 9),))),
        vertices={**frame.vertices, 7: (0, 0), 8: (-2, 0), 9: (0, -2), 10: (9, 9)},
        points=(Point("p", (1, 1), 90, twin="p", **common),),
        image=tmp_path / "a.png",
        region=(1, 2, 3, 4),
        rotated=True,
        flipped_x=True,
        flipped_y=True,
        trim_offset=(1, 1),
        image_frame=0,
        art_hash="0",
        mirror_x=0,
        properties={"a": 1},
        gone=True,
        review=True,
    )
    animation = Animation("go", (0,), (100,), **common)
    return to_data(document_of(frame, animations=(animation,), scale=(2, 2), **common), tmp_path)


def places(value, path=()):
    children = (
        value.items() if isinstance(value, dict) else enumerate(value[:3]) if isinstance(value, list) else ()
    )
    for key, child in children:
        yield (*path, key)
        yield from places(child, (*path, key))


def mutants(data):
    for path in places(data):
        if len(path) > 6 and path[5] != 0:
            continue
        for value in ["absent", *ODD_VALUES]:
            parent = mutant = copy.deepcopy(data)
            for key in path[:-1]:
                parent = parent[key]
            if value == "absent":
                del parent[path[-1]]
            else:
                parent[path[-1]] = value
            yield path, value, mutant


def test_the_schema_is_a_schema():
    jsonschema.Draft202012Validator.check_schema(schema())


def test_the_schema_and_the_reader_agree_on_every_change_of_one_value(tmp_path):
    verdicts = []
    for path, value, mutant in mutants(fullest_file(tmp_path)):
        try:
            validate(mutant)
            read = True
        except HitboxError as error:
            if BEYOND_A_SCHEMA.search(str(error)):
                continue
            read = False
        assert VALIDATOR.is_valid(mutant) == read, (path, value)
        verdicts.append(read)
    assert min(verdicts.count(True), verdicts.count(False)) > 300


def test_every_field_that_is_written_is_described(tmp_path):
    def walk(value, rules):
        if "$ref" in rules:
            rules = schema()["$defs"][rules["$ref"].rpartition("/")[2]]
        if isinstance(value, list) and "items" in rules:
            for item in value:
                yield from walk(item, rules["items"])
        elif isinstance(value, dict):
            for key in value.keys() - {"other"}:
                yield key, rules["properties"][key]["description"]
                if key != "properties":
                    yield from walk(value[key], rules["properties"][key])

    described = dict(walk(fullest_file(tmp_path), schema()))
    assert {"parted", "landmarks", "twin", "box", "loop", "convex", "gone"} <= described.keys()
    assert all(described.values())


@pytest.mark.parametrize(
    "path",
    [pytest.param(REFERENCE_SHIP, marks=needs_shared), *sorted(SAMPLES.glob("*.hitbox.json"))],
    ids=lambda path: path.name,
)
def test_real_files_follow_the_schema(path):
    VALIDATOR.validate(json.loads(path.read_bytes()))

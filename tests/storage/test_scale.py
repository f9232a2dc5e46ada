"""A file whose scale has no exact decimal form."""

import json
from dataclasses import replace

import pytest

from hitbox_editor.storage.hitbox_file import open_document, save_document
from tests.inputs import SAMPLES


@pytest.mark.parametrize("scale", [(1 / 30, 1 / 30), (1 / 48, 2 / 3), (0.01, 0.01), (2**-0.5, 2**-0.5)])
def test_opening_and_saving_gives_the_same_bytes(tmp_path, scale):
    path = tmp_path / "a.hitbox.json"
    save_document(replace(open_document(SAMPLES / "ship.hitbox.json"), scale=scale), path)
    first = path.read_bytes()
    save_document(open_document(path), path)
    assert path.read_bytes() == first and tuple(json.loads(first)["scale"]) == scale


def test_so_does_a_file_that_states_its_scale_to_14_digits(tmp_path):
    path = tmp_path / "a.hitbox.json"
    save_document(replace(open_document(SAMPLES / "ship.hitbox.json"), scale=(1 / 30, 1 / 30)), path)
    scale = f"[{1 / 30}, {1 / 30}]".encode()
    assert scale in path.read_bytes()
    first = path.read_bytes().replace(scale, b"[0.033333333333333, 0.033333333333333]")
    path.write_bytes(first)
    save_document(open_document(path), path)
    assert path.read_bytes() == first

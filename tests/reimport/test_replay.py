"""Replaying recorded art changes gives what following each of them at the time would have."""

import shutil
from dataclasses import replace

import pytest

from hitbox_editor.art.images import forget_images
from hitbox_editor.edits.frames import cleared, drop_frames
from hitbox_editor.importers import import_path
from hitbox_editor.reimport import refresh
from hitbox_editor.reimport.replay import ArtLog
from tests.reimport.test_changed_art import resize
from tests.reimport.test_merge import annotated, hulls, opened, write


@pytest.mark.parametrize("recorded", [True, False])
def test_older_versions_catch_up_without_reading_the_art(tmp_path, recorded):
    (folder := tmp_path / "art").mkdir()
    first = opened("grid", folder, range(4))
    first = first if recorded else replace(first, editor={})
    other_grid = annotated(import_path(folder / "a.png", (48, 20)).document)
    versions = [first, other_grid, drop_frames(first, [1]), first.with_frame(0, cleared(first.frames[0]))]
    log, expected = ArtLog(), versions
    changes = [
        lambda: write("grid", folder, [3, 2, 1, 0]),
        lambda: write("grid", folder, [3, 2, 1, 9]),
        lambda: resize(folder / "a.png", 2),
    ]
    current, others = versions[-1], versions
    for change in changes:
        change()
        forget_images()
        current, others = log.record(current, others)[0], []
        expected = [refresh(document)[0] for document in expected]
    assert current == expected[-1] and hulls(expected[0]) == [3, 2, 1, 0]
    shutil.rmtree(folder)
    forget_images()
    assert [log.replay(document, 0) for document in versions] == expected

import subprocess
import sys

import numpy as np
import pytest
import shapely
from shapely import affinity

from hitbox_editor.art.frames import art_hash, frame_image
from hitbox_editor.geometry.mesh import to_image, zone_shape
from hitbox_editor.runtime import Body, load
from hitbox_editor.storage.hitbox_file import open_document
from tests.inputs import ROOT, SAMPLES

FILES = sorted(SAMPLES.glob("*.hitbox.json"))


def shapes(frame):
    return {zone.name: zone_shape(frame, zone) for zone in frame.zones}


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_each_hull_fits_its_art(path):
    least = 0.8 if path.name.startswith(("fighter", "tiles")) else 0.88
    for frame in open_document(path).frames:
        image = frame_image(frame)
        assert frame.art_hash == art_hash(image)
        hull = shapely.union_all([zone_shape(frame, z) for z in frame.zones if z.kind != "push"])
        v, u = np.mgrid[: image.height, : image.width] + 0.5
        inside, solid = shapely.intersects_xy(to_image(frame, hull), u, v), np.asarray(image)[..., 3] > 0
        assert (inside & solid).sum() / (inside | solid).sum() > least


def test_the_ship_is_symmetric_and_has_no_gaps_or_overlaps():
    zones = shapes(open_document(SAMPLES / "ship.hitbox.json").frames[0])
    assert list(zones) == ["nose", "body", "engine", "left_wing", "right_wing"]
    hull = shapely.union_all(list(zones.values()))
    assert hull.geom_type == "Polygon" and not hull.interiors
    assert hull.area == sum(zone.area for zone in zones.values())
    assert hull.equals(affinity.scale(hull, -1, origin=(0, 0)))


def test_a_shot_at_the_stations_centre_misses():
    station = Body(load(SAMPLES / "station.hitbox.json"))
    assert not station.zones_at(0, 0)
    assert station.raycast((0, 0), (50, 50)).zone.name == "ring"


def test_the_scripts_draw_the_samples(tmp_path):
    subprocess.run([sys.executable, ROOT / "docs" / "scripts" / "samples" / "draw.py", tmp_path], check=True)
    assert sorted(path.name for path in tmp_path.glob("*.json")) == [path.name for path in FILES]
    for path in FILES:
        for new, old in zip(
            open_document(tmp_path / path.name).frames, open_document(path).frames, strict=True
        ):
            # A pixel on an edge can round the other way on another machine.
            assert (np.asarray(frame_image(new)) != np.asarray(frame_image(old))).mean() < 0.01
            assert [zone.name for zone in new.zones] == [zone.name for zone in old.zones]

"""Random edits, undo, redo, save and reopen: the document stays valid and the bytes come back."""

import json
import os
import random
from dataclasses import replace

import jsonschema
import pytest
import shapely

from hitbox_editor.autofit.landmarks.plan import plan_triangles
from hitbox_editor.edits import combine, items, mirror, shapes, transform, vertices
from hitbox_editor.edits.knife import knife
from hitbox_editor.edits.selection import Selection
from hitbox_editor.edits.twins import reflect
from hitbox_editor.geometry.gaps import close_gaps
from hitbox_editor.geometry.mesh import boundary_edges, zone_area
from hitbox_editor.geometry.plane import signed_area
from hitbox_editor.geometry.triangulate import edges_of
from hitbox_editor.gui.documents.session import Session
from hitbox_editor.model import Document, blank_frame
from hitbox_editor.runtime import load
from hitbox_editor.storage.hitbox_file import document_bytes, open_document, save_document
from tests.inputs import ROOT

SCHEMA = jsonschema.Draft202012Validator(json.loads((ROOT / "schemas" / "hitbox.schema.json").read_bytes()))
SEEDS = int(os.environ.get("HITBOX_HISTORY_SEEDS", "12"))
STEPS = 70


def triangulated(frame, name, landmarks, convex):
    plan = plan_triangles(frame, name, landmarks, convex=convex)
    return shapes.add_triangulation(frame, name, [corners for corners in plan if plan[corners]], landmarks)


def random_edit(rng, frame):
    def position():
        coarse = rng.random() < 0.7
        return tuple(rng.randint(-6, 6) * 2 if coarse else rng.uniform(-12, 12) for _ in "xy")

    def some(values, most):
        return rng.sample(sorted(values), min(len(values), rng.randint(1, most)))

    name, a, b, c = rng.choice(["a", "left_b", "c"]), position(), position(), position()
    corners, hole, radius = (
        [position() for _ in range(rng.randint(3, 5))],
        rng.random() < 0.3,
        rng.uniform(0.5, 5),
    )
    ids, names = frozenset(some(frame.vertices, 4)), tuple(some([zone.name for zone in frame.zones], 3))
    chosen = rng.choice([Selection(ids), Selection(zones=names[:1]), Selection(frozenset(sorted(ids)[:1]))])
    rotation, scale = rng.choice([0, 90, 33]), rng.choice([(1, 1), (-1, 1), (0.5, 1.5)])
    edits = [
        lambda f: shapes.add_outline(f, name, corners, hole=hole),
        lambda f: shapes.add_box(f, items.new_zone_name(f), a, b),
        lambda f: shapes.add_triangle(f, name, (a, b, c)),
        lambda f: shapes.set_circle(f, name, None, a, radius),
        lambda f: triangulated(f, name, [f.vertices[vertex] for vertex in sorted(ids)] + corners, hole),
        lambda f: vertices.add_landmark(f, a),
        lambda f: vertices.detach(f, ids),
        lambda f: items.place_point(f, items.new_point_name(f, a[0]), a, rotation),
        lambda f: transform.move(f, chosen, a[0] / 2, a[1] / 2),
        lambda f: vertices.join(transform.move(f, chosen, *a), ids),
        lambda f: transform.transform(f, chosen, a, rotation=rotation, scale=scale),
        lambda f: transform.delete(f, chosen),
        lambda f: transform.set_origin(f, (a[0] + 12, a[1] + 12)),
        lambda f: knife(f, (a[0] * 3, a[1] * 3), (b[0] * 3, b[1] * 3), radius / 5),
        lambda f: combine.union(f, names),
        lambda f: combine.subtract(f, names),
        lambda f: combine.intersect(f, names),
        lambda f: combine.simplify(f, names, radius / 2),
        lambda f: mirror.set_live_mirror(f, f.mirror_x is None),
        close_gaps,
    ]
    if ids:
        edits.append(lambda f: vertices.weld(f, ids))
    if names:
        edits.append(lambda f: mirror.mirrored_copy(f, names[0])[0])
        edits.append(lambda f: items.rename(f, Selection(zones=names[:1]), name))
        edits.append(lambda f: items.paste(f, items.extract(f, Selection(zones=names)), as_copies=hole)[0])
    if names and (triangles := frame.zone(names[0]).triangles):
        triangle = rng.choice(triangles)
        edge, rim = rng.choice(edges_of(triangle)), rng.choice(boundary_edges(triangles))
        edits.append(lambda f: vertices.insert_vertex(f, rim, a))
        edits.append(lambda f: vertices.flip_edge(f, names[0], edge))
        edits.append(lambda f: shapes.remove_triangle(f, names[0], triangle))
    return rng.choice(edits)


def assert_valid(document, path):
    data = json.loads(document_bytes(document, path))
    SCHEMA.validate(data)
    written, frame = data["frames"][0], document.frames[0]
    points = [tuple(point) for point in written["vertices"]]
    assert len(set(points)) == len(points)
    assert {i for zone in written["zones"] for t in zone["triangles"] for i in t} == set(range(len(points)))
    for zone in written["zones"]:
        areas = [signed_area(*(points[i] for i in triangle)) for triangle in zone["triangles"]]
        covered = shapely.union_all([shapely.Polygon([points[i] for i in t]) for t in zone["triangles"]]).area
        pieces = sum(shapely.Polygon([points[i] for i in ring]).area for ring in zone["convex"])
        assert min(areas, default=1) > 0
        assert (
            sum(areas) * 1e4
            == pytest.approx(covered * 1e4, rel=1e-5)
            == pytest.approx(pieces * 1e4, rel=1e-5)
        )
    for zone in frame.zones:
        if zone.twin is not None:
            image = shapely.transform(
                zone_area(frame, zone), lambda xy: xy * (-1, 1) + (2 * frame.mirror_x, 0)
            )
            twin = frame.zone(zone.twin)
            assert twin.twin == zone.name
            assert image.symmetric_difference(zone_area(frame, twin)).area <= 0.002 * image.length
    for point in frame.points:
        if point.twin is not None:
            assert frame.point(point.twin).position == reflect(point.position, frame.mirror_x)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_any_history_keeps_the_document_valid(qapp, tmp_path, seed):
    rng, path = random.Random(seed), tmp_path / "walk.hitbox.json"
    start = Document((blank_frame("sprite", (25, 24)),))
    start = replace(start, y_axis=rng.choice(["up", "down"]), scale=(rng.choice([1, 1 / 32, 0.01, 3]),) * 2)
    session = Session(start, "walk")
    history, made = [document_bytes(start, path)], 0
    for _ in range(STEPS):
        move = rng.random()
        if move < 0.1:
            session.undo()
        elif move < 0.15:
            session.redo()
        elif move < 0.22:
            save_document(session.document, path)
            assert load(path).frames[0].name == "sprite"
            before, session = session.frame, Session(open_document(path), "walk")
            assert len(session.frame.vertices) == len(before.vertices)
            history = [path.read_bytes()]
        else:
            steps = session.history.done
            session.edit("Edit", random_edit(rng, session.frame))
            if session.history.done > steps:
                made += 1
                assert_valid(session.document, path)
                history[steps + 1 :] = [document_bytes(session.document, path)]
        assert document_bytes(session.document, path) == history[session.history.done]
    assert made >= 10

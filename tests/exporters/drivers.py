"""One function for each engine: it exports a document, loads it there, and answers the cases of `proof`."""

import json
import math
import shutil
from pathlib import Path

import shapely
from PIL import Image

from hitbox_editor.art.frames import frame_image
from hitbox_editor.exporters import export_document
from hitbox_editor.geometry.mesh import to_image, zone_shape
from hitbox_editor.importers import import_path
from tests.exporters.engines import HARNESS, EngineFailed, has_header, node_module, program, require, run
from tests.exporters.proof import place, unplace

SAMPLED = ((12, 10), (40, 11), (13, 38))
"""Pixels of a frame's region at which the art is looked at. All lie within the figures' crop."""

_built: dict[str, Path] = {}


def _ask(folder, cases, *command):
    (folder / "cases.json").write_text(json.dumps(cases, ensure_ascii=False), encoding="utf-8")
    (folder / "answers.json").unlink(missing_ok=True)
    output = run(folder, *command)
    if not (folder / "answers.json").exists():
        raise EngineFailed(output[-3000:])
    return json.loads((folder / "answers.json").read_bytes(), strict=False), output


def _art_rows(image, case, rows):
    """Rows of a pixel of the image and where its centre is drawn. Its colour says what it shows."""
    with Image.open(image) as sheet:
        colours = [sheet.getpixel((int(u), int(v))) for u, v, _, _ in rows]
    assert {colour[2:] for colour in colours} <= {(case["frame"], 255), (0, 255)}, "another frame's art shows"
    return [[r + 0.5, g + 0.5, x, y] for (r, g, _, _), (_, _, x, y) in zip(colours, rows, strict=True)]


def phaser(version, document, folder, cases, *, loader=True):
    library = node_module(f"phaser{version}") / "dist" / "phaser.js"
    export_document(document, "phaser", folder / "shapes.json")
    (folder / "package.json").write_text('{"type": "module"}')
    frames = [
        {"name": f.name, "size": f.size, "origin": f.origin, "trim": f.trim_offset, "region": f.region}
        for f in document.frames
    ]
    for frame, data in zip(document.frames, frames, strict=True):
        if frame.rotated:
            data["region"] = (0, 0, frame.region[3], frame.region[2])
    setup = {"frames": frames, "cases": cases, "loader": loader}
    return _ask(folder, setup, "node", HARNESS / "phaser.cjs", library, node_module("jsdom"))[0]


def planck(document, folder, cases, **options):
    library = node_module("planck")
    export_document(document, "box2d", folder / "hitbox.json", options)
    (folder / "package.json").write_text('{"type": "module"}')
    if not (folder / "node_modules").exists():
        (folder / "node_modules").mkdir()
        (folder / "node_modules" / "planck").symlink_to(library, target_is_directory=True)
    shutil.copy(HARNESS / "planck.js", folder)
    return _ask(folder, cases, "node", "planck.js")[0]


def box2d_program(folder):
    """Compiled once, against the loader in the folder."""
    for header in ("box2d/box2d.h", "nlohmann/json.hpp"):
        require(has_header(header), header)
    if "box2d" not in _built or not _built["box2d"].exists():
        run(folder, "g++", "-Wall", "-Werror", "-I.", HARNESS / "box2d.cpp", "-o", "probe", "-lbox2d")
        _built["box2d"] = folder / "probe"
    return _built["box2d"]


def box2d(document, folder, cases, **options):
    export_document(document, "box2d", folder / "hitbox.json", {"language": "cpp", **options})
    return _ask(folder, cases, box2d_program(folder))[0]


def love(document, folder, cases, **options):
    engine = program("love")
    export_document(document, "love", folder / "ship.hitbox.lua", options)
    for name in ("conf.lua", "main.lua"):
        shutil.copy(HARNESS / name, folder)

    def lua(value):
        if isinstance(value, str):
            return '"' + "".join(f"\\{byte:03d}" for byte in value.encode()) + '"'
        if isinstance(value, dict):
            return "{" + ",".join(f"{key}={lua(item)}" for key, item in value.items()) + "}"
        return "{" + ",".join(map(lua, value)) + "}" if isinstance(value, list | tuple) else repr(value)

    (folder / "cases.lua").write_text(f"return {lua(cases)}, {lua(SAMPLED)}")
    answers = _ask(folder, [], engine, ".")[0]
    for case, answer in zip(cases, answers, strict=True):
        answer["hits"] = [list(names.values()) for names in answer["hits"].values()]
        answer["zones"] = {name: list(each.values()) for name, each in answer["zones"].items()}
        answer["points"] = {name: list(each.values()) for name, each in answer["points"].items()}
        rows = [list(row.values()) for row in answer.pop("art").values()]
        if image := answer.pop("image", None):
            answer["art"] = _art_rows(folder / image, case, rows)
    return answers


def godot3(document, folder, cases, rewrite=None):
    """`rewrite` turns a scene for Godot 4 into one for Godot 3."""
    engine = program("godot3-server")
    (folder / "project.godot").write_text("config_version=4\n")
    scene = folder / "scenes" / "ship.tscn"
    export_document(document, "godot4" if rewrite else "godot3", scene)
    if rewrite:
        scene.write_bytes(rewrite(scene.read_bytes().decode()).encode())
    shutil.copy(HARNESS / "probe.gd", folder)
    played = []
    for case in cases:
        shows = ((each, step) for each in document.animations for step in range(len(each.frames)))
        found = next(((each, step) for each, step in shows if each.frames[step] == case["frame"]), None)
        shown = (
            {"animation": found[0].name, "ms": sum(found[0].durations_ms[: found[1]]) + 1} if found else {}
        )
        played.append({"animation": case["name"], "ms": 0, **shown, **case})
    setup = {"cases": played, "sampled": SAMPLED}
    answers, output = _ask(folder, setup, engine, "--path", ".", "-s", "probe.gd")
    complaints = [line for line in output.splitlines() if "ERROR" in line and "locale" not in line.lower()]
    if complaints:
        raise EngineFailed(output[-3000:])
    for case, answer in zip(cases, answers, strict=True):
        if image := answer.pop("image", None):
            answer["art"] = _art_rows(folder / image.removeprefix("res://"), case, answer["art"])
    return answers


def unity_loader(document, folder, cases):
    """The C# loader under Mono, with a stand-in for the few Unity classes that it uses."""
    compiler, mono = program("mcs"), program("mono")
    export_document(document, "unity", folder / "hitbox.json", {"pixels_per_unit": 16})
    sources = (HARNESS / "UnityStandIn.cs", HARNESS / "UnityProbe.cs", "HitboxLoader.cs")
    run(folder, compiler, "-warnaserror", "-r:System.Runtime.Serialization", "-out:probe.exe", *sources)
    asked = [{key: value for key, value in case.items() if key != "probes"} for case in cases]
    built = _ask(folder, asked, mono, "probe.exe")[0]
    answers = []
    for case, found in zip(cases, built, strict=True):
        # The stand-in's sprite has its pivot at the bottom-left corner of the frame.
        frame = document.frames[case["frame"]]

        def pixels(x, y, frame=frame):
            return (x * 16 - frame.origin[0], frame.size[1] - y * 16 - frame.origin[1])

        zones = []
        for each in found["colliders"]:
            rings = [shapely.Polygon([pixels(*corner) for corner in path]) for path in each["paths"]]
            discs = [shapely.Point(pixels(x, y)).buffer(radius * 16) for x, y, radius in each["circles"]]
            zones.append((each["name"], each["kind"], json.loads(each["properties"]), rings + discs))
        points = {p["name"]: (*pixels(p["x"], p["y"]), -p["angle"]) for p in found["points"]}
        answers.append(answer_from_shapes(case, zones, points))
    return answers


def answer_from_shapes(case, zones, points):
    """For a format that is read back. Zones are (name, kind, properties, shapes); all is from the origin."""
    probes = shapely.points([unplace(case, *probe) for probe in case["probes"]])
    inside = [(name, shapely.intersects(shape, probes)) for name, _, _, shapes in zones for shape in shapes]
    return {
        "hits": [[name for name, found in inside if found[index]] for index in range(len(probes))],
        "zones": {name: [kind, properties] for name, kind, properties, _ in zones},
        "points": {
            name: [*place(case, x, y), case["angle"] + angle] for name, (x, y, angle) in points.items()
        },
    }


def unity(document, folder, cases):
    export_document(document, "unity", folder / "hitbox.json")
    frames = {frame["name"]: frame for frame in json.loads((folder / "hitbox.json").read_bytes())["frames"]}

    def pixels(point):
        return (point["x"] * 100, -point["y"] * 100)

    def shapes(zone):
        rings = [shapely.Polygon(map(pixels, path["points"])) for path in zone["paths"]]
        return rings + [shapely.Point(pixels(each)).buffer(each["radius"] * 100) for each in zone["circles"]]

    return [
        answer_from_shapes(
            case,
            [(z["name"], z["kind"], json.loads(z["properties"]), shapes(z)) for z in frame["zones"]],
            {p["name"]: (*pixels(p["position"]), -p["angle"]) for p in frame["points"]},
        )
        for case in cases
        for frame in [frames[case["name"]]]
    ]


def libgdx(document, folder, cases, key="polygons"):
    """As BodyEditorLoader does: each vertex less the origin, times the frame's width."""
    export_document(document, "libgdx", folder / "bodies.json")
    bodies = json.loads((folder / "bodies.json").read_bytes())["rigidBodies"]
    assert len({body["name"] for body in bodies}) == len(bodies)
    by_frame, rest = [], iter(bodies)
    for frame in document.frames:
        width, height = frame.size

        def pixels(point, frame=frame, width=width, height=height):
            return (point["x"] * width - frame.origin[0], height - point["y"] * width - frame.origin[1])

        zones, points = [], {}
        for item, body in zip((*frame.zones, *frame.points), rest, strict=False):
            assert body["name"].startswith(f"{frame.name}/{item.name}") and body["circles"] == []
            if "angle" in body:
                points[item.name] = (*pixels(body["origin"]), -body["angle"])
                continue
            assert math.hypot(*pixels(body["origin"])) < 1e-6
            rings = body[key] if key == "polygons" else [shape["vertices"] for shape in body[key]]
            shapes = [shapely.Polygon(map(pixels, ring)) for ring in rings]
            if key == "polygons":
                assert all(3 <= len(ring) <= 8 for ring in rings)
                shapes = [shape.convex_hull for shape in shapes]
            zones.append((item.name, body["kind"], body["properties"], shapes))
        by_frame.append((zones, points))
    return [answer_from_shapes(case, *by_frame[case["frame"]]) for case in cases]


def tiled(document, folder, cases, name="ship.tsx", **options):
    """Tiled converts the tileset to its other format, and our importer reads that."""
    engine = program("tiled")
    export_document(document, "tiled", folder / name, options)
    other = ("json", "converted.tsj") if name.endswith(".tsx") else ("tsx", "converted.tsx")
    run(folder, engine, "--export-tileset", other[0], name, other[1])
    read = import_path(folder / other[1]).document
    frames = {frame.name: frame for frame in read.frames}
    answers = []
    for case in cases:
        frame = frames[case["name"]]
        ox, oy = frame.origin

        def shapes(zone, frame=frame, ox=ox, oy=oy):
            return [shapely.affinity.translate(to_image(frame, zone_shape(frame, zone)), -ox, -oy)]

        places = {point.name: (*frame.to_image(*point.position), -point.angle) for point in frame.points}
        answer = answer_from_shapes(
            case,
            [(zone.name, zone.kind, zone.properties, shapes(zone)) for zone in frame.zones],
            {name: (u - ox, v - oy, angle) for name, (u, v, angle) in places.items()},
        )
        frame_image(frame).save(folder / "tile.png")
        rows = [[u, v, *place(case, u + 0.5 - ox, v + 0.5 - oy)] for u, v in SAMPLED]
        answers.append({**answer, "art": _art_rows(folder / "tile.png", case, rows)})
    return answers

"""The reach of a move, against the runtime's own `hits`."""

import math
import random
from dataclasses import replace

import pytest
from click.testing import CliRunner
from PIL import Image

from hitbox_editor import authoring as a
from hitbox_editor.cli.group import cli
from hitbox_editor.model import Animation, Document, blank_frame
from hitbox_editor.runtime import Body
from hitbox_editor.storage.hitbox_file import as_hitbox
from tests.inputs import SAMPLES

BLANK = Document((blank_frame("idle", (64, 64)),))
NUDGE = 0.003
"""Along a tangent, two circles stay within the runtime's EPSILON for up to 0.002 px."""


def swordsman(side=1, at=(0, 0)):
    """Its second frame strikes at the hilt and at the tip. `at` is where its feet are."""
    document = Document(
        tuple(blank_frame(name, (200, 200)) for name in ("idle", "swing")),
        (Animation("slash", (0, 1, 0), (100, 50, 100)),),
    )
    for name, kind, (x0, y0, x1, y1), frames in (
        ("legs", "hurt", (-5, 0, 5, 20), None),
        ("head", "hurt", (-3, 20, 3, 30), None),
        ("hilt", "hit", (0, 10, 5, 15), 1),
        ("tip", "hit", (87, 15, 92, 25), 1),
    ):
        left, right = sorted((at[0] + side * x0, at[0] + side * x1))
        document = a.add_box(document, name, (left, at[1] + y0, right, at[1] + y1), kind=kind, frames=frames)
    return document


def random_character(rng, kind):
    document = BLANK
    for number in range(rng.randint(1, 3)):
        name, x, y = f"zone{number}", rng.randint(-30, 30), rng.randint(0, 30)
        shape = rng.choice(("box", "circle", "star", "star"))
        if shape == "box":
            document = a.add_box(
                document, name, (x, y, x + rng.randint(1, 12), y + rng.randint(1, 12)), kind=kind
            )
        elif shape == "circle":
            document = a.add_circle(document, name, (x, y), rng.choice((3, 5, rng.uniform(1, 9))), kind=kind)
        else:
            count = rng.randint(4, 9)
            spokes = [(math.tau * (i + rng.random() / 2) / count, rng.uniform(3, 16)) for i in range(count)]
            corners = [(x + r * math.cos(angle), y + r * math.sin(angle)) for angle, r in spokes]
            document = a.add_outline(document, name, corners, kind=kind)
    return document


@pytest.mark.parametrize("seed", range(3))
def test_the_ranges_are_exactly_where_the_runtime_finds_a_hit(seed):
    rng, ends = random.Random(seed), 0
    for _ in range(50):
        attacker, opponent = random_character(rng, "hit"), random_character(rng, "hurt")
        reach = a.reach(
            attacker,
            opponent=opponent,
            height=rng.choice((0, 0, 3, rng.uniform(-9, 9))),
            faces=rng.choice(("left", "right")),
            opponent_faces=rng.choice(("left", "right")),
            feet=(rng.randint(-20, 20), 0),
            opponent_feet=(rng.randint(-20, 20), rng.randint(-4, 4)),
        )
        zones, hitboxes = reach.steps[0].zones, (as_hitbox(attacker), as_hitbox(opponent))
        edges = [end for ranges in zones.values() for span in ranges for end in span]
        ends += len(edges)
        near = [end + nudge for end in edges for nudge in (0, -NUDGE, NUDGE) if end + nudge >= 0]
        for distance in (*near, *range(110), *(rng.uniform(0, 110) for _ in range(40))):
            own, other = (
                Body(hitbox, x, y, flip_x=flip)
                for hitbox, (x, y, flip) in zip(hitboxes, reach.placements(distance), strict=True)
            )
            charted = {name for name, spans in zones.items() if any(lo <= distance <= hi for lo, hi in spans)}
            assert charted == {hit.zone_b.name for hit in own.hits(other)}, distance
    assert ends > 60


def test_a_dead_zone_lies_between_the_hilt_and_the_tip():
    reach = a.reach(swordsman(), "slash", feet=(0, 0))
    rest, swing, _ = reach.steps
    assert (rest.active, rest.ranges, swing.start_ms) == (False, (), 100)
    assert swing.zones == {"legs": ((0, 10), (82, 97)), "head": ((84, 95),)}
    assert (reach.ranges, reach.dead_zones, reach.farthest) == (((0, 10), (82, 97)), ((10, 82),), (1, 97))
    assert a.reach(swordsman(), "slash", height=21).steps[1].zones == {"legs": ((82, 97),)}


def test_a_miss_from_nearer_than_the_push_zones_allow_is_no_dead_zone():
    reach = a.reach(a.add_box(swordsman(), "push", (-8, 0, 8, 30), kind="push"), "slash")
    assert (reach.closest, reach.dead_zones) == (16, ((16, 82),))


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("at", [(0, 0), (0, -15), (100, -180)], ids=["feet", "middle", "corner"])
def test_facing_and_origin_do_not_change_the_reach(side, at):
    expected, drawn = a.reach(swordsman(), "slash").steps, swordsman(side, at)
    assert a.reach(drawn, "slash").steps == expected
    assert a.reach(drawn, "slash", opponent=swordsman()).steps == expected
    assert a.reach(swordsman(), "slash", opponent=drawn).steps == expected


@pytest.mark.parametrize("own", [{"faces": 6, "feet": 2}, {"faces": ["left"], "feet": ["bare", 1]}])
def test_a_games_own_faces_and_feet_are_no_stance(own):
    assert a.reach(replace(swordsman(), properties=own), "slash").ranges == ((0, 10), (82, 97))


def test_the_ground_is_under_the_standing_art_and_not_under_a_swing(tmp_path):
    frames = []
    for frame, bottom in zip(swordsman(at=(0, -10)).frames, (114, 150), strict=True):
        image = Image.new("RGBA", frame.size)
        image.paste("red", (90, 80, 110, bottom))
        image.save(tmp_path / f"{frame.name}.png")
        frames.append(replace(frame, image=tmp_path / f"{frame.name}.png"))
    assert a.reach(Document(tuple(reversed(frames)))).placements(50) == ((0, 14, False), (50, 14, True))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"animation": "jab"}, "no animation 'jab'"),
        ({"pose": "crouch"}, "no frame 'crouch'"),
        ({"pose": 2}, "pose must be"),
        ({"faces": "up"}, "faces must be"),
        ({"height": math.nan}, "height"),
        ({"opponent": "orc.json"}, "Document"),
    ],
)
def test_a_bad_argument_is_named(given, cause):
    with pytest.raises(a.HitboxError, match=cause):
        a.reach(swordsman(), **given)


def test_render_draws_the_chart_and_prints_the_ranges(tmp_path):
    def render(*words):
        return CliRunner().invoke(cli, ["render", *map(str, words)], catch_exceptions=False)

    file, out = tmp_path / "a.hitbox.json", tmp_path / "reach.png"
    a.save_document(a.set_zone(swordsman(), "head", colour="#123456"), file)
    assert "Connects at 0–10, 82–97 px." in render(file, "--animation", "slash", "--reach", "-o", out).stdout
    with Image.open(out) as picture:
        lanes = picture.crop((0, picture.height - 120, picture.width, picture.height))
        assert (0x12, 0x34, 0x56) in {colour for _, colour in lanes.getcolors(1 << 24)}
    other = render(
        file, "--reach", "--opponent", SAMPLES / "fighter.hitbox.json", "--pose", "walk", "-o", out
    )
    assert other.exit_code == 0 and "82–97" not in other.stdout
    assert "needs --reach" in render(file, "--pose", "idle", "-o", out).stderr
    assert "is a .png" in render(file, "--reach", "-o", tmp_path / "a.gif").stderr

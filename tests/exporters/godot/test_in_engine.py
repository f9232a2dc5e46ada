"""What the exports do in Godot 4 and Godot 3, judged from the notes of the scripts in `harness/`."""

import pytest
import shapely

from hitbox_editor.geometry.mesh import zone_area
from tests.exporters.godot.project import EVENTS, FIGHTER, MISREAD, PLAIN, run_project
from tests.exporters.proof import compare
from tests.inputs import needs_shared

FRAMES = {frame.name: frame for frame in FIGHTER.frames}
ANIMATIONS = {animation.name: animation for animation in FIGHTER.animations}
PUNCH, KICK = [True, "fist", "torso", 8], [True, "foot", "torso", 12]
"""Whether the target is the other fighter, the two zones, and the damage."""
RELEASED = "Sprite head torso near_arm far_arm near_leg far_leg push fist foot hand AnimationPlayer"


@pytest.fixture(scope="session")
def godot4(tmp_path_factory):
    return run_project(4, tmp_path_factory.mktemp("godot"))


@pytest.fixture(scope="session")
def godot3(tmp_path_factory):
    return run_project(3, tmp_path_factory.mktemp("godot"))


@pytest.fixture(params=["godot4", "godot3"])
def notes(request):
    return request.getfixturevalue(request.param)


def check_zones(steps):
    """Asserts that the art and the live shapes are those of the frame that each step names."""
    for step in steps:
        frame = FRAMES[step["frame"]]
        assert step["art"] == list(frame.region[:2])
        assert {name for name, _ in step["shapes"]} == {zone.name for zone in frame.zones}, "wrong zones"
        for zone in frame.zones:
            shapes = [numbers for name, numbers in step["shapes"] if name == zone.name]
            assert [(n[0], -n[1], n[2]) for n in shapes if len(n) == 3] == list(zone.circles), "wrong zones"
            rings = [zip(n[::2], (-y for y in n[1::2]), strict=True) for n in shapes if len(n) > 3]
            live = shapely.union_all([shapely.Polygon(ring) for ring in rings])
            assert live.symmetric_difference(zone_area(frame, zone)).area < 0.01, "wrong zones"


def frame_at(name, seconds):
    animation, ms = ANIMATIONS[name], 1000 * seconds
    ms = ms % sum(animation.durations_ms) if animation.loop else ms
    step = sum(sum(animation.durations_ms[:n]) <= ms for n in range(1, len(animation.frames)))
    return FIGHTER.frames[animation.frames[step]].name


def shown(steps):
    return [step["frame"] for step in steps]


@pytest.mark.parametrize(
    ("way", "animation", "times"),
    [
        ("forward fighter", "kick", [0.0131 * n for n in range(1, 37)]),
        ("forward bare", "kick", [0.0131 * n for n in range(1, 37)]),
        ("backward", "kick", [0.47 - 0.0131 * n for n in range(1, 37)]),
        ("seeking", "kick", [0.1731 * n % 0.47 for n in range(30)]),
        ("duplicate", "walk", [0.07, 0.14, 0.21]),
        ("long steps", "walk", [0.2531 * n for n in range(1, 21)]),
    ],
    ids=["forward", "without the loader", "backward", "seeking", "duplicated", "long steps"],
)
def test_the_frame_of_the_players_time_is_live(notes, way, animation, times):
    check_zones(notes[way])
    assert shown(notes[way]) == [frame_at(animation, seconds) for seconds in times]


@pytest.mark.parametrize("way", ["aborted", "blended"])
def test_a_new_animation_takes_over_at_once(notes, way):
    check_zones(notes[way])
    expected = [move for move in ["punch", "idle", "kick", "walk"] * 2 for _ in range(11)]
    assert [name.split("_")[0] for name in shown(notes[way])] == expected


@pytest.mark.parametrize("way", ["tree", "faded tree"])
def test_a_default_animation_tree_shows_whole_frames(notes, way):
    check_zones(notes[way])
    assert {"punch_2", "idle_1", "kick_2", "kick_3", "walk_2"} <= set(shown(notes[way]))


@pytest.mark.parametrize("way", ["sprite kick", "sprite another name"])
def test_the_zones_follow_a_users_own_sprite(notes, way):
    check_zones(notes[way])
    assert shown(notes[way]) == [f"kick_{step}" for step in notes[f"{way} shows"]]
    assert len(set(shown(notes[way]))) == 6


def test_a_picture_that_was_not_exported_has_no_zones_and_is_named(notes):
    assert notes["sprite unknown"][0]["shapes"] == []
    assert any("no zones for frame 0 of the animation 'unknown'" in line for line in notes["printed"])
    check_zones(notes["sprite default"])
    assert shown(notes["sprite default"]) == ["idle_0"]


def test_the_zones_lie_on_a_users_sprite_when_it_flips(notes):
    assert notes["origin on the sprite"] == [[100, 200, False], [168, 200, False]]


def test_a_users_sprite_can_be_played_from_a_physics_signal(notes):
    assert notes["played inside a signal"] == ["kick_0"]


def test_a_move_can_be_aborted_inside_a_physics_signal(notes):
    assert notes["aborted inside a signal"] == [["foot", "foot"]], "the foot enters, and exits"


def test_a_sprite_set_in_the_inspector_is_known_by_its_folders_and_in_any_case(notes):
    assert notes["folders"] == ["run_0", "idle_0", "step", "run_0"]


def test_the_released_nodes_keep_their_names_order_and_groups(notes):
    released = [[name, name not in ("Sprite", "AnimationPlayer")] for name in RELEASED.split()]
    assert notes["released children"][0][: len(released)] == released


def test_a_script_for_the_first_release_works(notes):
    x, y = FRAMES["kick_2"].point("hand").position
    assert notes["released mirror"] == [[["foot"], []]]
    assert notes["released hand"] == [pytest.approx([x, -y, 3, 3])]
    assert notes["released without limbs"] == [["kick_2", []]]
    assert notes["released own script"] == [["kick_2", FRAMES["kick_2"].zone("foot").properties]]


def test_the_check_fails_on_shapes_that_stay_on(notes):
    with pytest.raises(AssertionError, match="wrong zones"):
        check_zones(notes["forward stuck"])


def test_a_users_metadata_is_kept(notes):
    assert all(step["mine"] == [7, 8] for step in notes["blended"] + notes["tree"])


@pytest.mark.parametrize(
    ("scenario", "strikes"),
    [
        ("punch fighter", [[PUNCH], [PUNCH]]),
        ("punch layered", [[PUNCH], [PUNCH]]),
        ("punch in one step", [[PUNCH]]),
        ("punch away", [[]]),
        ("punch mirrored by scale", [[PUNCH]]),
        ("punch switched off", [[], [], []]),
        ("kick one-shot", [[KICK], [KICK]]),
        ("punch combo", [[[True, "fist", "near_arm", 8], [True, "fist", "near_arm", 3]]] * 2),
        ("kick backward", [[KICK]]),
        ("kick aborted", [[]]),
        ("kick tree", [[KICK]]),
        ("kick tree in long steps", [[[True, "foot", "near_arm", 12]]]),
        ("kick sprite", [[KICK], [KICK]]),
        ("saw", [[[True, "fist", "near_arm", 8]] * 3] * 2),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_swing_strikes_once(notes, scenario, strikes):
    assert notes[scenario] == strikes


def test_a_swing_strikes_each_target_even_if_they_are_freed(notes):
    assert sorted(strike[:2] for strike in notes["punch two"][0]) == [[False, "fist"], [True, "fist"]]


def test_a_root_that_forgets_its_targets_strikes_more_often(notes):
    assert all(len(strikes) > 1 for strikes in notes["punch forgetful/fighter"])


@pytest.mark.parametrize("way", ["player", "tree", "sprite", "blended", "aborted"])
def test_events_come_once_and_in_order(notes, way):
    events = EVENTS[:1] if way == "aborted" else EVENTS
    assert notes[f"events {way}"] == [[[event.name, event.properties] for event in events]]


def test_a_ray_names_the_zone_even_just_after_a_flip_or_a_new_frame(notes):
    def at_head(x):
        return [True, "head", pytest.approx(x, abs=0.1)]

    through, inside, over, flipped, punching = (hit and hit[:3] for hit in notes["ray"])
    assert (through, inside, over) == (at_head(100 + 3.5 - 7), at_head(103), None)
    assert (flipped, punching) == (at_head(100 - 3.5 - 7), at_head(100 - 11.5 - 7))
    assert notes["ray"][0][3:] == pytest.approx([153.5, -1], abs=0.01)


def test_a_ray_stops_at_the_walls_that_it_is_given_and_misses_a_dodger(notes):
    assert [hit[1] for hit in notes["ray at a wall"]] == ["head", "head", None]
    assert notes["ray at a wall"][2][2] == pytest.approx(-10, abs=0.1)
    assert notes["ray at a dodger"] == [None]


def test_a_flip_mirrors_the_points_on_every_frame(notes):
    for name, (x, y, direction) in zip(("idle_0", "punch_2"), notes["flipped hand"], strict=True):
        hand = FRAMES[name].point("hand")
        assert (x, y) == pytest.approx((100 - hand.position[0], 200 - hand.position[1])) and direction < 0


def test_without_masks_a_lone_fighter_signals_nothing(notes):
    assert notes["layers fighter"] == [[[1, 1]] * 3] and notes["alone fighter"] != [[]]
    assert notes["layers layered"] == [[[2, 0], [12, 0], [1, 0]]] and notes["alone layered"] == [[]]


@pytest.mark.parametrize("body", ["static", "character", "rigid"])
def test_a_body_blocks_with_its_solid_and_push_zones(notes, body):
    # The block and the ledge from above and below, the sensor, and the ledge in the sensor's place.
    assert notes[f"stops {body}"] == ["block", "block", "ledge", None, None, "ledge"]
    assert notes["stops none"] == [None] * 6


def test_a_body_has_its_zones_material_and_mass(notes):
    assert notes["material"] == [[0.25, 0.125]] * 2
    assert notes["mass"] == [(4 * 32 * 16 + 16 * 8) / 32**2]
    assert notes["rests at"] == [pytest.approx(40 - 16, abs=0.5)]


def test_a_flip_mirrors_the_centre_of_mass(godot4):
    assert godot4["centre of mass"] == [pytest.approx(-32 / 17, abs=0.01)]


@pytest.mark.parametrize("scene", ["sheet", "awkward"])
def test_godot_4_agrees_with_the_runtime(godot4, scene):
    compare(*godot4["proofs"][scene], godot4[scene])


@pytest.mark.parametrize(
    ("scene", "fault"), [("upside_down", "wrong zones"), ("shifted", "art is misplaced")]
)
def test_the_proof_fails_on_a_flipped_axis_and_on_shifted_art(godot4, scene, fault):
    with pytest.raises(AssertionError, match=fault):
        compare(*godot4["proofs"][scene], godot4[scene])


def test_godot_4_sees_the_pixels_that_were_annotated(godot4):
    for name in MISREAD + PLAIN:
        ((width, height, red),) = godot4[name]
        assert (width, height) == (8, 4) and red > 250, name


def check_walk(path):
    assert all(on_floor for _, _, on_floor in path[:140]), "left the floor"
    assert path[139][:2] == pytest.approx([150, 28], abs=1.5), "did not climb the slope"
    assert path[-1][1:] == [pytest.approx(-4, abs=0.2), True], "is not on the platform"


@pytest.mark.parametrize("tiles", ["ground", "loose"])
def test_a_character_walks_up_a_slope_and_jumps_through_a_platform(godot4, tiles):
    check_walk(godot4[f"walk {tiles}"])
    reds = {name: red for name, _, _, _, red, _ in godot4[f"tiles {tiles}"]}
    assert reds == {"full": 0, "slope": 10, "platform": 20, "water": 30}


@pytest.mark.parametrize(
    ("tiles", "fault"), [("inverted", "did not climb"), ("two_way", "not on the platform")]
)
def test_the_walk_fails_on_wrong_tiles(godot4, tiles, fault):
    with pytest.raises(AssertionError, match=fault):
        check_walk(godot4[f"walk {tiles}"])


@needs_shared
@pytest.mark.parametrize("theme", [1, 3, 5])
def test_a_character_crosses_a_hill_of_traced_public_tiles(godot4, theme):
    xs, ys, on_floor, on_wall = zip(*godot4[f"hill {theme}"], strict=True)
    assert all(on_floor) and not any(on_wall)
    assert xs[-1] > 340 and (min(ys), ys[-1]) == pytest.approx((-10, 54), abs=1.5)


def test_tiles_keep_their_cells_and_their_properties(godot4):
    tiles = {name: rest for name, *rest in godot4["tiles ground"]}
    assert tiles["slope"] == [0, 1, 0, 10, [0.5, '"slope"\n', {"ground": {"damage": 0.5}}]]
    assert tiles["water"] == [0, 1, 1, 30, [0, '"water"\n', {"water": {}}]]
    assert godot4["physics ground"] == [[1, None], [1, 0.25], [0, None]]


def test_the_manuals_snippets_run(godot4):
    lines = ["event: wind up", "foot deals 12 to fighter's torso", "shot in the nose", "nose takes 2"]
    assert [line for line in godot4["printed"] if line in lines] == lines
    assert (godot4["manual sprite"], godot4["manual tile"]) == (["kick_2"], [2])
    assert godot4["manual character"] == [[pytest.approx(32, abs=0.2), True, True]]

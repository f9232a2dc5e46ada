from hitbox_editor.model import Point, Zone
from tests.checks.hulls import document_of, frame_with
from tests.exporters import drivers
from tests.exporters.helpers import BODY, planned
from tests.exporters.proof import POSES, make_cases


def test_a_key_named_proto_cannot_reach_into_a_phaser_game(tmp_path):
    zone = Zone("body", properties={"deep": {"__proto__": {"polluted": 1}}})
    document = document_of(frame_with((zone, BODY[1])).with_point(Point("__proto__", (1, 1))))
    assert "'__proto__' to '__proto___2'" in planned(document, "phaser", tmp_path / "a")[1]
    (answer,) = drivers.phaser(3, document, tmp_path, make_cases(document, POSES[:1]))
    assert answer["zones"]["body"][1] == {"deep": {"__proto___2": {"polluted": 1}}}

from dataclasses import replace

from tests.checks.hulls import document_of, frame_with
from tests.exporters import drivers
from tests.exporters.proof import POSES, compare, make_cases


def test_love_loads_more_frames_than_one_lua_function_could_hold(tmp_path):
    frame = frame_with(*((f"z{i}", (4 * i - 20, 0, 4 * i - 17, 9)) for i in range(10)))
    document = document_of(*(replace(frame, name=f"f{index}") for index in range(1400)))
    last = document_of(document.frames[-1])
    cases = make_cases(last, POSES[:1])
    compare(last, cases, drivers.love(document, tmp_path, cases))

"""The Lua runtime passes the conformance cases in every interpreter."""

import pytest

from tests.conformance.test_python import FILES, HULLS, matches

from . import fuzz
from .lua_runner import INTERPRETERS, PORT, results


def failures(interpreter, cases, runtime=PORT / "hitbox.lua", hulls=HULLS):
    return [
        f"{case['name']}, step {index}: {step} gave {found}"
        for case, founds in zip(cases, results(interpreter, hulls, cases, runtime), strict=True)
        for index, (step, found) in enumerate(zip(case["steps"], founds, strict=True))
        if "expect" in step and not matches(found, step["expect"], step.get("tolerance", 1e-6))
    ]


@pytest.mark.parametrize("interpreter", INTERPRETERS)
@pytest.mark.parametrize("name", FILES)
def test_every_case_passes(name, interpreter):
    assert FILES[name] and failures(interpreter, FILES[name]) == []


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("and y or -y", "and y or y"), ("= angle, cos_sin(angle)", "= angle, cos_sin(-angle)")],
    ids=["y", "rotation"],
)
def test_a_flipped_axis_fails(tmp_path, right, wrong):
    source = (PORT / "hitbox.lua").read_text(encoding="utf-8")
    assert source.count(right) == 1
    (tmp_path / "flipped.lua").write_text(source.replace(right, wrong), encoding="utf-8")
    assert failures("luajit", FILES["overlaps"], tmp_path / "flipped.lua")


@pytest.mark.parametrize("script", fuzz.SCRIPTS, ids=lambda script: script.__name__)
def test_random_cases_agree_with_python(script):
    cases = [fuzz.random_case(script, seed) for seed in range(3)]
    assert list(fuzz.disagreements(cases, results("luajit", HULLS, cases))) == []


def test_a_way_out_where_a_rounded_corner_meets_its_face():
    cases = [fuzz.random_case(fuzz.queries, seed) for seed in (348, 382)]
    assert list(fuzz.disagreements(cases, results("luajit", HULLS, cases))) == []

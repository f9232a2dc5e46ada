"""The JavaScript runtime passes the conformance cases."""

import pytest

from tests.conformance.test_python import FILES, HULLS, matches

from . import fuzz
from .javascript import PORT, SCRIPTS, node, results


def failures(cases, runtime=PORT / "hitbox.js"):
    return [
        f"{case['name']}, step {index}: {step} gave {found}"
        for case, founds in zip(cases, results(HULLS, cases, runtime), strict=True)
        for index, (step, found) in enumerate(zip(case["steps"], founds, strict=True))
        if "expect" in step and not matches(found, step["expect"], step.get("tolerance", 1e-6))
    ]


@pytest.mark.parametrize("name", FILES)
def test_every_case_passes(name):
    assert FILES[name] and failures(FILES[name]) == []


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("factor.y *= -1", "factor.y *= 1"), ("it.sin = sin * axis.x + cos", "it.sin = -sin * axis.x - cos")],
    ids=["y", "rotation"],
)
def test_a_flipped_axis_fails(tmp_path, right, wrong):
    source = (PORT / "hitbox.js").read_text(encoding="utf-8")
    assert source.count(right) == 1
    (tmp_path / "flipped.mjs").write_text(source.replace(right, wrong), encoding="utf-8")
    assert failures(FILES["overlaps"], tmp_path / "flipped.mjs")


@pytest.mark.parametrize("script", fuzz.SCRIPTS, ids=lambda script: script.__name__)
def test_random_cases_agree_with_python(script):
    cases = [fuzz.random_case(script, seed) for seed in range(3)]
    assert list(fuzz.disagreements(cases, results(HULLS, cases))) == []


def test_a_glancing_impact_is_exact():
    cases = [fuzz.random_case(fuzz.walk, seed) for seed in (45, 164)] + [fuzz.random_case(fuzz.crowd, 13)]
    assert list(fuzz.disagreements(cases, results(HULLS, cases))) == []


def test_what_is_particular_to_javascript():
    assert "\nok 9 " in node("--test-reporter=tap", SCRIPTS / "api.test.js")

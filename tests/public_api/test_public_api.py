"""What a release offered is still offered. released.md lists it: add to that file, and change no line."""

import re
from pathlib import Path

import pytest

from tests.public_api.listing import PAGE, from_markdown, listing

RELEASED = from_markdown(Path(__file__).with_name("released.md"))


def split(line):
    """Returns a line's name, its positional parameters and its keyword-only ones."""
    name, _, rest = line.partition("(")
    parameters = [each for each in re.split(r", (?![^()]*\))", rest.removesuffix(")")) if each]
    star = next((at for at, each in enumerate(parameters) if each.startswith("*")), len(parameters))
    return name, parameters[:star], [each for each in parameters[star:] if each != "*"]


def takes_the_same_calls(old, new):
    (_, positional, keywords), (_, positional_now, keywords_now) = split(old), split(new)
    others = positional_now[len(positional) :] + keywords_now
    return (
        ("(" in old) == ("(" in new)
        and positional_now[: len(positional)] == positional
        and set(keywords) <= set(others)
        and all("=" in each or each.startswith("*") for each in set(others) - set(keywords))
    )


@pytest.mark.parametrize("heading", RELEASED)
def test_released_names_and_flags_take_the_calls_that_they_took(heading):
    now = {split(line)[0]: line for line in listing()[heading]}
    assert [old for old in RELEASED[heading] if split(old)[0] not in now] == []
    assert [old for old in RELEASED[heading] if not takes_the_same_calls(old, now[split(old)[0]])] == []


@pytest.mark.parametrize(
    ("new", "compatible"),
    [
        ("f(a, b=(0, 1), d=2, *, c=1, e=None)", True),
        ("f(a, b=(0, 1), c=1)", True),
        ("f(a, *, b=(0, 1), c=1)", False),
        ("f(a, b=(0, 2), *, c=1)", False),
        ("f(a, b=(0, 1), *, c=1, e)", False),
        ("f(a, b=(0, 1))", False),
    ],
)
def test_only_optional_parameters_may_be_added(new, compatible):
    assert takes_the_same_calls("f(a, b=(0, 1), *, c=1)", new) is compatible


def test_the_manual_lists_the_same():
    assert from_markdown(PAGE) == listing(), "run: python -m tests.public_api.listing"

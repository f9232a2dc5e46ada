"""Files that a release or another tool saved give both ports the results that they give Python."""

import json
from functools import partial

import pytest

from tests.conformance.test_python import HULLS
from tests.inputs import REFERENCE_SHIP, ROOT

from . import fuzz, javascript, lua_runner

FILES = [*sorted((ROOT / "tests" / "fixtures" / "version1").glob("*.json")), REFERENCE_SHIP]
PORTS = {"js": javascript.results, "lua": partial(lua_runner.results, "luajit")}


@pytest.mark.parametrize("port", PORTS)
def test_every_query_agrees_with_python(port, monkeypatch):
    hulls = {str(path): json.loads(path.read_bytes()) for path in FILES if path.exists()}
    hulls["foreign"] = HULLS["foreign"]
    for name, hull in hulls.items():
        monkeypatch.setitem(HULLS, name, hull)
    cases = [fuzz.random_case(fuzz.queries, seed, count=6, hull=name) for name in hulls for seed in range(2)]
    assert list(fuzz.disagreements(cases, PORTS[port](hulls, cases))) == []

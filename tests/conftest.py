"""Tests need no display, and never touch the user's settings."""

import os
import sys

import pytest
from hypothesis import HealthCheck, settings

os.environ["QT_QPA_PLATFORM"] = os.environ.get("HITBOX_TEST_PLATFORM", "offscreen")
os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
# Every core has a worker already, and BLAS's idle threads spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Containers often set this, and then each process that a test starts compiles the whole package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_settings(tmp_path_factory, monkeypatch):
    """The folder for settings and recovery copies, in this process and in those that it starts."""
    folder = tmp_path_factory.getbasetemp() / "settings" / os.urandom(6).hex()
    monkeypatch.setenv("HITBOX_EDITOR_HOME", str(folder))
    return folder

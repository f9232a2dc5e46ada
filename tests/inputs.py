"""Where tests find their input. Public files lie beside the checkout, and their tests skip without them."""

from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "sample_sprites"
SHARED = ROOT.parent / "shared"
REFERENCE_SHIP = SHARED / "reference" / "ship.hitbox.json"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the public input files are not in ../shared")

"""What games import: load a hitbox file, place bodies, and learn which zone was hit.

It needs only the standard library. With numba installed, a large World runs compiled.
"""

from . import old_pickles  # noqa: F401
from .animator import Animator, Strike
from .body import Body, Hit, RayHit, SweepHit
from .collision.contact import Contact
from .collision.motion import Probe, SweepStats
from .collision.zone import Zone
from .errors import HitboxError, UnknownKindWarning
from .hitbox import Animation, Event, Frame, Hitbox, Point
from .movement import Moved, Touch
from .numeric import EPSILON
from .placement import ALL_LAYERS
from .reading.loading import from_dict, load, loads
from .results import Changes, Found, Stages
from .world import World

__all__ = [
    "ALL_LAYERS",
    "EPSILON",
    "Animation",
    "Animator",
    "Body",
    "Changes",
    "Contact",
    "Event",
    "Found",
    "Frame",
    "Hit",
    "Hitbox",
    "HitboxError",
    "Moved",
    "Point",
    "Probe",
    "RayHit",
    "Stages",
    "Strike",
    "SweepHit",
    "SweepStats",
    "Touch",
    "UnknownKindWarning",
    "World",
    "Zone",
    "from_dict",
    "load",
    "loads",
]

"""Playing a body's animations: its frames, their events, and each swing's hits."""

from __future__ import annotations

import json
from typing import Any

from .body import Body, Hit, checked_body
from .collision.convex import common_point, separation
from .collision.shapes import Piece
from .collision.zone import Zone
from .errors import HitboxError, brief
from .hitbox import Animation, Event
from .numeric import Kinds, Vec, finite, kind_set
from .world import Ignore, World, ignored_bodies

MAX_STEPS = 1_000_000
"""Steps in one `advance`, so that a slip in the units cannot hang the game."""

_TIME_SLACK = 1e-6
"""Milliseconds. A step this near its end is over, so that three ticks of 1000 / 60 make 50."""


class Strike(Hit):
    """A Hit by an animated body, with a `point` that lies in both zones and the `frame` that struck."""

    point: Vec
    frame: int


class Animator:
    """Plays the animations of a body's hitbox by setting `body.frame`. `speed` multiplies time."""

    def __init__(self, body: Body, speed: float = 1.0) -> None:
        self.body = checked_body(body)
        self.speed = speed
        self._name: str | None = None
        self._step = 0
        self._elapsed = 0.0
        """Milliseconds into the step."""
        self._started = False
        """Whether the first step's events have been given."""
        self._finished = False
        self._swing = 0
        """Counts each play and each loop."""
        self._passed: list[tuple[int, int]] = []
        """The swing and the frame of each step that `strikes` looks at."""
        self._checked = False
        """Whether `strikes` has looked at the current step."""
        self._struck: dict[tuple[int, str, Body], None] = {}
        """The swing, hit group and target of each strike, in order."""

    @property
    def speed(self) -> float:
        """1 plays at the file's durations, 2 twice as fast, and 0 pauses."""
        return self._speed

    @speed.setter
    def speed(self, value: float) -> None:
        self._speed = _not_negative(value, "speed")

    @property
    def animation(self) -> str | None:
        """The name of the animation last played, or None before the first."""
        return self._name

    @property
    def step(self) -> int:
        """An index into the animation's frames."""
        return self._step

    @property
    def finished(self) -> bool:
        """Whether an animation that does not loop has shown its last frame for its whole duration."""
        return self._finished

    def play(self, name: str, restart: bool = False) -> None:
        """Show an animation's first frame. The current animation carries on, unless `restart` is true."""
        animation = self.body.hitbox._animation(name)
        if name == self._name and not restart:
            return
        self.body.frame = animation.frames[0]
        if self._name is not None and not self._started:
            self._passed.pop()  # the first frame of an animation that never ran
        self._name, self._step, self._elapsed = name, 0, 0.0
        self._started = self._finished = self._checked = False
        self._swing += 1
        self._passed.append((self._swing, animation.frames[0]))

    def advance(self, ms: float) -> list[Event]:
        """Let time pass, set the body's frame, and return the events of every step entered, in order."""
        ms = _not_negative(ms, "ms") * self._speed
        if self._name is None:
            return []
        animation = self.body.hitbox._animation(self._name)
        last = len(animation.frames) - 1
        loops = animation.loop and animation.duration_ms > _TIME_SLACK
        if loops and ms / animation.duration_ms * (last + 1) > MAX_STEPS:
            raise HitboxError(f"{ms:g} ms is more than {MAX_STEPS:,} steps of {brief(self._name)}")
        step = min(self._step, last)  # a reloaded hitbox may have fewer
        events = [] if self._started else _events(animation, step)
        passed = [(self._swing, animation.frames[step])]
        elapsed = self._elapsed + ms
        while elapsed >= animation.durations_ms[step] - _TIME_SLACK and (step < last or loops):
            elapsed -= animation.durations_ms[step]
            step = step + 1 if step < last else 0
            self._swing += step == 0
            events += _events(animation, step)
            passed.append((self._swing, animation.frames[step]))
        if len(passed) > 1 and self._checked:
            # It had its ticks already: looking again would keep a hit zone active for one tick too many.
            del passed[0]
            self._checked = False
        self._finished = not loops and elapsed >= animation.durations_ms[step] - _TIME_SLACK
        self._step, self._elapsed = step, min(elapsed, animation.durations_ms[step])
        self._started, self._passed = True, passed
        self._struck = {key: None for key in self._struck if key[0] >= passed[0][0]}
        self.body.frame = animation.frames[step]
        return events

    def strikes(
        self, world: World, *, kinds: Kinds = "hit", other_kinds: Kinds = "hurt", ignore: Ignore = None
    ) -> list[Strike]:
        """The new hits of the frames that the last `advance` passed through: each target once per swing.

        Each play and each loop is a swing, and zones with another `hit_group` strike separately. Of the
        pairs of zones that touch on one frame, that with the highest sum of `priority` is given.
        """
        if not isinstance(world, World):
            raise HitboxError(f"expected a World, not {brief(world)}")
        body, shown = self.body, self.body.frame
        kinds, other_kinds, ignore = kind_set(kinds), kind_set(other_kinds), ignored_bodies(ignore)
        found: dict[tuple[int, str, Body], Strike] = {}
        try:
            for swing, frame in self._passed:
                if frame >= len(body.hitbox.frames):  # it has been reloaded since
                    continue
                body.frame = frame
                best: dict[tuple[int, str, Body], Hit] = {}
                for hit in world.hits(body, kinds=kinds, other_kinds=other_kinds, ignore=ignore):
                    key = (swing, json.dumps(hit.zone_a.properties.get("hit_group")), hit.b)
                    if key not in self._struck and key not in found:
                        best[key] = max(best.get(key, hit), hit, key=_priority)
                found |= {key: _strike(hit) for key, hit in best.items()}
        finally:
            body.frame = shown
        self._struck |= dict.fromkeys(found)
        self._checked = True
        return list(found.values())

    def snapshot(self, world: World) -> bytes:
        """This animator's state. Targets already struck are stored as their positions in `world.bodies`."""
        order = {body: index for index, body in enumerate(world.bodies)} if self._struck else {}
        struck = [(swing, group, order[body]) for swing, group, body in self._struck if body in order]
        flags = self._started, self._finished, self._checked
        state = self._name, self._step, self._elapsed, self._speed, self._swing, flags, self._passed, struck
        return json.dumps(state, separators=(",", ":")).encode()

    def restore(self, data: bytes, world: World) -> None:
        """Go back to a snapshot, in a world with the same bodies. Raises HitboxError if it does not fit."""
        try:
            name, step, elapsed, speed, swing, (started, finished, checked), passed, struck = json.loads(data)
            frame = self.body.frame if name is None else self.body.hitbox._animation(name).frames[step]
            timing = int(swing), finite(elapsed, "the time"), _not_negative(speed, "speed")
            passed = [(int(swing), int(frame)) for swing, frame in passed]
            struck = {(int(swing), group, world.bodies[index]): None for swing, group, index in struck}
        except (TypeError, ValueError, IndexError, OverflowError) as error:
            raise HitboxError(f"not a snapshot of this animator in this world: {error}") from None
        self._name, self._step, (self._swing, self._elapsed, self._speed) = name, step, timing
        self._started, self._finished, self._checked = bool(started), bool(finished), bool(checked)
        self._passed, self._struck, self.body.frame = passed, struck, frame

    def __repr__(self) -> str:
        return f"<Animator {self._name!r}, step {self._step}>"


def _not_negative(value: Any, name: str) -> float:
    if (number := finite(value, name)) < 0.0:
        raise HitboxError(f"{name} cannot be negative, not {number:g}")
    return number


def _events(animation: Animation, step: int) -> list[Event]:
    return [event for event in animation.events if event.step == step]


def _priority(hit: Hit) -> float:
    return sum(
        finite(zone.properties.get("priority", 0), f"the priority of {brief(zone.name)}")
        for zone in (hit.zone_a, hit.zone_b)
    )


def _strike(hit: Hit) -> Strike:
    """The hit, with a point where its zones' most deeply overlapping pieces meet."""
    a, b = hit.a, hit.b
    x, y = a.x - b.x, a.y - b.y
    pairs = [(p, q) for p in _placed_pieces(a, hit.zone_a) for q in _placed_pieces(b, hit.zone_b)]
    p, q = min(pairs, key=lambda pair: separation(pair[0], pair[1], x, y)[0])
    px, py = common_point(p, q, x, y)
    strike = Strike(*hit)
    strike.point, strike.frame = (b.x + px, b.y + py), a.frame
    return strike


def _placed_pieces(body: Body, zone: Zone) -> list[Piece]:
    return [body._rotated(piece) for part in body._shape.parts if part.zone is zone for piece in part.pieces]

"""The rules, which know nothing of drawing. Units are pixels, seconds and degrees, with y down."""

import random
from dataclasses import dataclass, field
from pathlib import Path

from pygame import Vector2

from hitbox_editor.runtime import Body, Hit, Hitbox, World, load

SAMPLES = Path(__file__).resolve().parents[2] / "sample_sprites"
WIDTH, HEIGHT = 600, 360
TICK = 1 / 60
ROCKS = ("asteroid_small", "asteroid_medium", "asteroid_large")
SHIP, ROCK, STATION, LASER = 1, 2, 4, 8
"""Collision layers."""

ARMOUR = 12
TOP_SPEED, DAMAGED_SPEED = 190, 70
LASER_SPEED, LASER_LENGTH = 480, 14
"""A laser is longer than its step in one tick, so it cannot jump over anything."""
BOLT_SPEED = 3000
"""A bolt's step is twice the width of a small asteroid, so it has to be swept."""
RELOAD = {"laser": 0.18, "bolt": 1.0}


@dataclass(frozen=True)
class Controls:
    turn: int = 0
    """-1 for left, 1 for right."""
    thrust: bool = False
    laser: bool = False
    bolt: bool = False


@dataclass(eq=False)
class Thing:
    """What a body carries as its `data`."""

    name: str
    velocity: Vector2 = field(default_factory=Vector2)
    spin: float = 0.0
    health: int = 1


@dataclass(frozen=True)
class Event:
    """Something for the view to show."""

    kind: str
    at: Vector2
    text: str = ""


def position(body: Body) -> Vector2:
    return Vector2(body.x, body.y)


class Game:
    def __init__(self, seed: int | None = None) -> None:
        self.random = random.Random(seed)
        names = ("ship", "station", "bolt", *ROCKS)
        self.hitboxes = {name: load(SAMPLES / f"{name}.hitbox.json", y_axis="down") for name in names}
        self.hitboxes["laser"] = Hitbox.segment(0, 0, LASER_LENGTH, 0)
        self.world = World()
        self.station = self.spawn(Thing("station", spin=7), (110, 130), 20, STATION, SHIP | ROCK | LASER)
        self.ship = self.spawn(Thing("ship", health=ARMOUR), (WIDTH / 2, HEIGHT / 2), 0, SHIP, ROCK | STATION)
        self.bolts: list[Body] = []
        self.broken: set[str] = set()
        """The names of the ship's zones that no longer work."""
        self.hits: list[Hit] = []
        self.events: list[Event] = []
        self.ready = {"laser": 0.0, "bolt": 0.0, "hurt": 0.0}
        """When each cooldown ends."""
        self.time = 0.0
        self.score = self.wave = 0

    @property
    def is_over(self) -> bool:
        return bool(self.ship.data.health <= 0)

    @property
    def heading(self) -> Vector2:
        """The ship's art points up."""
        return Vector2(0, -1).rotate(self.ship.angle)

    def rocks(self) -> list[Body]:
        return [body for body in self.world.bodies if body.layer == ROCK]

    def spawn(
        self, thing: Thing, at: Vector2 | tuple[float, float], angle: float, layer: int, mask: int
    ) -> Body:
        body = Body(self.hitboxes[thing.name], at[0], at[1], angle, data=thing, layer=layer, mask=mask)
        self.world.add(body)
        return body

    def add_rock(self, size: int, at: Vector2 | tuple[float, float], velocity: Vector2) -> Body:
        thing = Thing(ROCKS[size], velocity, self.random.uniform(-50, 50), health=1 + 2 * size)
        return self.spawn(thing, at, self.random.uniform(0, 360), ROCK, SHIP | STATION | LASER)

    def tick(self, controls: Controls) -> None:
        self.time += TICK
        self.events = []
        if not self.rocks():
            self._next_wave()
        if not self.is_over:
            self._steer(controls)
            self._fire(controls)
        self._move()
        self._sweep_bolts()
        self.hits = list(self.world.collisions())
        for hit in self.hits:
            self._collide(hit if hit.a.layer < hit.b.layer else Hit(hit.b, hit.a, hit.zone_b, hit.zone_a))
        for body in self.world.bodies:
            if body.data.health <= 0:
                self._destroy(body)

    def _next_wave(self) -> None:
        self.wave += 1
        self.events.append(Event("news", Vector2(WIDTH / 2, 70), f"Wave {self.wave}"))
        for _ in range(2 + self.wave):
            # On the edge that is farther from the ship.
            at = (self.random.uniform(0, WIDTH), -30 if self.ship.y > HEIGHT / 2 else HEIGHT + 30)
            self.add_rock(
                2,
                at,
                Vector2(0, 22 + 4 * self.wave).rotate(self.random.uniform(-60, 60))
                * (1 if at[1] < 0 else -1),
            )

    def _steer(self, controls: Controls) -> None:
        ship: Thing = self.ship.data
        ship.spin = 220 * controls.turn
        limit = DAMAGED_SPEED if "engine" in self.broken else TOP_SPEED
        if controls.thrust:
            ship.velocity += self.heading * 1.6 * limit * TICK
            self.events.append(Event("exhaust", position(self.ship) - self.heading * 22))
        ship.velocity *= 0.99
        if ship.velocity.length() > limit:
            ship.velocity.scale_to_length(limit)

    def _is_ready(self, action: str, pause: float) -> bool:
        if self.time < self.ready[action]:
            return False
        self.ready[action] = self.time + pause
        return True

    def _fire(self, controls: Controls) -> None:
        if controls.laser and self._is_ready("laser", RELOAD["laser"]):
            # The hitbox file says which gun each wing carries.
            zones = self.ship.hitbox.frames[0].zones
            silent = {zone.properties.get("gun") for zone in zones if zone.name in self.broken}
            for name, (x, y, angle) in self.ship.points(kind="muzzle").items():
                if name not in silent:
                    laser = Thing("laser", Vector2(LASER_SPEED, 0).rotate(angle))
                    self.spawn(laser, (x, y), angle, LASER, ROCK | STATION)
        if controls.bolt and self._is_ready("bolt", RELOAD["bolt"]):
            x, y = position(self.ship) + self.heading * 24
            bolt = Thing("bolt", self.heading * BOLT_SPEED)
            self.bolts.append(
                Body(
                    self.hitboxes["bolt"], x, y, self.ship.angle, data=bolt, layer=LASER, mask=ROCK | STATION
                )
            )

    def _move(self) -> None:
        poses = []
        for body in self.world.bodies:
            x, y = position(body) + body.data.velocity * TICK
            if body.layer == LASER:
                body.data.health *= 0 < x < WIDTH and 0 < y < HEIGHT
            else:
                edge = body.hitbox.frames[0].size[0] / 2
                x, y = (x + edge) % (WIDTH + 2 * edge) - edge, (y + edge) % (HEIGHT + 2 * edge) - edge
            poses.append((x, y, body.angle + body.data.spin * TICK))
        self.world.set_poses(poses)

    def _sweep_bolts(self) -> None:
        for bolt in list(self.bolts):
            step = bolt.data.velocity * TICK
            touch = self.world.sweep(bolt, step.x, step.y)
            start = position(bolt)
            bolt.x, bolt.y = start + step * (touch.t if touch else 1)
            self.events += [Event("trail", start.lerp(position(bolt), i / 12)) for i in range(12)]
            if touch:
                self._strike(touch.body, 3 * touch.zone_a.properties["damage"], Vector2(touch.point))
            if touch or not (0 < bolt.x < WIDTH and 0 < bolt.y < HEIGHT):
                self.bolts.remove(bolt)

    def _strike(self, target: Body, damage: int, at: Vector2) -> None:
        self.events.append(Event("spark", at))
        if target.layer == ROCK:
            target.data.health -= damage

    def _collide(self, hit: Hit) -> None:
        """`hit.a` is on the lower layer."""
        if hit.a.data.health <= 0 or hit.b.data.health <= 0:
            return
        if hit.b.layer == LASER:
            hit.b.data.health = 0
            self._strike(hit.a, 1, position(hit.b) + Vector2(LASER_LENGTH, 0).rotate(hit.b.angle))
            return
        at = self._bounce(hit.a, hit.b)
        if hit.a is not self.ship:
            return
        if hit.b.layer == ROCK and self._is_ready("hurt", 1.0):
            zone = hit.zone_a
            self.ship.data.health -= zone.properties["damage"] + hit.zone_b.properties["damage"] // 2
            if zone.name == "engine" or "gun" in zone.properties:
                self.broken.add(zone.name)
            self.events.append(Event("hurt", at, f"{zone.name.replace('_', ' ')} hit"))
        elif hit.zone_b.name.startswith("dock") and (self.broken or self.ship.data.health < ARMOUR):
            self.broken.clear()
            self.ship.data.health = ARMOUR
            self.events.append(Event("news", at, "Repaired"))

    def _bounce(self, light: Body, heavy: Body) -> Vector2:
        """Separate two bodies by moving the lighter, and return where they touched."""
        contact = light.contact(heavy)
        if contact is None:
            return position(light)
        normal = Vector2(contact.normal)
        light.x, light.y = position(light) + normal * contact.depth
        closing = (heavy.data.velocity - light.data.velocity).dot(normal)
        if closing > 0:
            light.data.velocity += normal * closing * (2 if light.layer == ROCK else 1.5)
        return Vector2(contact.point)

    def _destroy(self, body: Body) -> None:
        self.world.remove(body)
        if body.layer != LASER:
            self.events.append(Event("burst", position(body)))
        if body.layer == ROCK:
            size = ROCKS.index(body.data.name)
            self.score += (100, 50, 20)[size]
            apart = Vector2(1, 0).rotate(self.random.uniform(0, 360))
            for side in (apart, -apart) if size else ():
                self.add_rock(size - 1, position(body) + side * 8 * size, body.data.velocity + side * 28)

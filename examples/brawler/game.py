"""The rules. `World.move` and `Animator` do all the collision; nothing here needs a display."""

from dataclasses import dataclass
from pathlib import Path

from hitbox_editor.runtime import Animator, Body, Hitbox, Strike, World, load

SAMPLES = Path(__file__).resolve().parents[2] / "sample_sprites"
WIDTH, HEIGHT, FLOOR = 320, 180, 160
TICK_MS = 1000 / 60
UP = (0, -1)
WALK, JUMP, GRAVITY, KNOCKBACK = 1.5, 6.0, 0.3, 3.0  # pixels and ticks
HEALTH, STUN_TICKS = 100, 18


@dataclass(frozen=True)
class Controls:
    walk: int = 0
    """-1 for left, 1 for right."""
    jump: bool = False
    drop: bool = False
    attack: str | None = None
    """The name of an animation."""


class Fighter:
    def __init__(self, hitbox: Hitbox, x: float, flip_x: bool) -> None:
        self.body = Body(hitbox, x, FLOOR, flip_x=flip_x, data=self)
        self.animator = Animator(self.body)
        self.animator.play("idle")
        self.vx = self.vy = 0.0
        self.on_floor = True
        self.health = HEALTH
        self.stun = 0

    @property
    def is_attacking(self) -> bool:
        return self.animator.animation in ("punch", "kick") and not self.animator.finished

    def steer(self, controls: Controls) -> None:
        if self.stun or self.is_attacking:
            self.stun = max(self.stun - 1, 0)
            self.vx *= 0.85 if self.on_floor else 1
        elif controls.attack:
            self.animator.play(controls.attack, restart=True)
        else:
            self.vx = controls.walk * WALK
            if controls.walk:
                self.body.flip_x = controls.walk < 0
            if controls.jump and self.on_floor:
                self.vy = -JUMP
            self.animator.play("walk" if controls.walk and self.on_floor else "idle")

    def take(self, hit: Strike) -> None:
        damage = hit.zone_a.properties["damage"] * hit.zone_b.properties.get("weakness", 1)
        self.health = max(self.health - damage, 0)
        self.vx, self.stun = -KNOCKBACK if hit.a.flip_x else KNOCKBACK, STUN_TICKS
        self.animator.play("idle", restart=True)


class Game:
    def __init__(self) -> None:
        self.world = World()
        ground = [
            (0, FLOOR),
            (200, FLOOR),
            (260, FLOOR - 30),
            (WIDTH, FLOOR - 30),
            (WIDTH, HEIGHT),
            (0, HEIGHT),
        ]
        self.ground = self.world.add(Body(Hitbox.polygon(ground), static=True))
        platform = Hitbox.box(70, 6, properties={"one_way": True})
        self.platform = self.world.add(Body(platform, 70, FLOOR - 49, static=True))
        for x in (0, WIDTH):
            self.world.add(Body(Hitbox.segment(0, -HEIGHT, 0, HEIGHT), x, static=True))
        hitbox = load(SAMPLES / "fighter.hitbox.json", y_axis="down")
        self.player, self.opponent = Fighter(hitbox, 70, False), Fighter(hitbox, 290, True)
        self.opponent.body.y -= 30
        for fighter in (self.player, self.opponent):
            self.world.add(fighter.body)
        self.hits: list[Strike] = []
        """Those of the last tick."""
        self.ticks = 0

    @property
    def is_over(self) -> bool:
        return not (self.player.health and self.opponent.health)

    def tick(self, controls: Controls, opponent: Controls | None = None) -> None:
        """Play a sixtieth of a second. Without controls of its own, the opponent plays itself."""
        self.ticks += 1
        for fighter, held in ((self.player, controls), (self.opponent, opponent or self.think())):
            fighter.steer(Controls() if self.is_over else held)
            fighter.animator.advance(TICK_MS)
            fighter.vy += GRAVITY
            moved = self.world.move(
                fighter.body,
                fighter.vx,
                fighter.vy,
                up=UP,
                kinds="push",
                other_kinds=("solid", "push"),
                drop_through=held.drop,
            )
            fighter.on_floor = moved.on_floor
            if moved.on_floor or moved.on_ceiling:
                fighter.vy = 0
        self.hits = self.player.animator.strikes(self.world) + self.opponent.animator.strikes(self.world)
        for hit in self.hits:
            hit.b.data.take(hit)

    def think(self) -> Controls:
        """The opponent closes in, follows the player up and down, and attacks every so often."""
        me, player = self.opponent.body, self.player.body
        dx, dy = player.x - me.x, player.y - me.y
        if abs(dx) > 30 or (dx < 0) != me.flip_x:
            return Controls(walk=1 if dx > 0 else -1)
        if self.ticks % 50:
            return Controls(drop=dy > 40)
        return Controls(jump=True) if dy < -40 else Controls(attack="punch" if self.ticks % 150 else "kick")

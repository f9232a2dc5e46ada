import pygame
import pytest
from pygame import Vector2

from examples.asteroids.__main__ import main
from examples.asteroids.game import ARMOUR, DAMAGED_SPEED, LASER, Controls, Game, position
from examples.asteroids.view import SIZE, View

IDLE = Controls()


@pytest.fixture(autouse=True)
def headless(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    pygame.font.init()
    yield
    pygame.quit()


@pytest.fixture
def game():
    """With one far rock at rest, so that no wave comes."""
    game = Game(seed=1)
    game.add_rock(0, (580, 340), Vector2())
    return game


def play(game, ticks, controls=IDLE):
    for _ in range(ticks):
        game.tick(controls)


def ram(game, offset, velocity):
    """Throw a small rock at the ship, and take it away once it has hit."""
    rock, health = game.add_rock(0, position(game.ship) + offset, Vector2(velocity)), game.ship.data.health
    for _ in range(120):
        game.tick(IDLE)
        if game.ship.data.health < health:
            game.world.remove(rock)
            game.ship.data.velocity *= 0
            return play(game, 61)
    raise AssertionError("the rock missed")


def pilot(game):
    """Turn toward the nearest rock, and fire."""
    rocks = [position(rock) - position(game.ship) + rock.data.velocity * 0.3 for rock in game.rocks()]
    off = (game.heading.angle_to(min(rocks, key=Vector2.length, default=game.heading)) + 180) % 360 - 180
    return Controls((off > 2) - (off < -2), False, abs(off) < 25, abs(off) < 4)


def test_a_scripted_round_clears_the_first_wave():
    game = Game(seed=3)
    view, screen = View(game), pygame.Surface(SIZE)
    while game.wave < 2 and game.time < 60 and not game.is_over:
        game.tick(pilot(game))
        view.update(game)
        if round(game.time * 60) % 30 == 0:
            view.draw(screen, game)
    assert (game.wave, game.score) == (2, 3 * (20 + 2 * 50 + 4 * 100))


def test_a_hit_on_the_engine_slows_the_ship(game):
    play(game, 40, Controls(thrust=True))
    assert game.ship.data.velocity.length() > 2 * DAMAGED_SPEED
    game.ship.data.velocity *= 0
    ram(game, (0, 60), (0, -90))
    assert (game.broken, game.ship.data.health) == ({"engine"}, ARMOUR - 3)
    play(game, 90, Controls(thrust=True))
    assert game.ship.data.velocity.length() == pytest.approx(DAMAGED_SPEED)


def test_a_hit_on_a_wing_silences_its_gun_until_the_ship_docks(game):
    def shots():
        game.tick(Controls(laser=True))
        sides = [round(body.x - game.ship.x) for body in game.world.bodies if body.layer == LASER]
        play(game, 60)
        return sides

    assert shots() == [-18, 18]
    ram(game, (-60, 8), (90, 0))
    assert game.broken == {"left_wing"}
    assert shots() == [18]
    x, y, _ = game.station.point("launch")
    game.ship.pose = (x, y - 20, 0)
    play(game, 2)
    assert (game.broken, game.ship.data.health) == (set(), ARMOUR)
    assert not game.ship.overlaps(game.station)


@pytest.mark.parametrize("distance", range(100, 150, 10))
def test_a_bolt_never_jumps_a_small_rock(game, distance):
    game.add_rock(0, position(game.ship) - (0, distance), Vector2())
    play(game, 6, Controls(bolt=True))
    assert (game.score, game.bolts) == (100, [])


def test_the_round_ends_with_the_armour(game):
    game.ship.data.health = 1
    game.add_rock(0, position(game.ship) - (0, 30), Vector2())
    play(game, 5, Controls(thrust=True))
    assert game.is_over and game.ship not in game.world.bodies
    View(game).draw(pygame.Surface(SIZE), game)


@pytest.mark.filterwarnings("ignore:no fast renderer")
def test_the_keys_fly_the_ship_and_show_the_hulls(monkeypatch):
    script = {2: [pygame.K_h], 4: [pygame.K_RIGHT, pygame.K_SPACE], 9: [pygame.K_ESCAPE]}
    bounds_pixels = []

    def flip():
        screen = pygame.display.get_surface()
        bounds_pixels.append(pygame.mask.from_threshold(screen, "#66708c", (1, 1, 1)).count())
        for key in script.get(len(bounds_pixels), ()):
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key))

    monkeypatch.setattr(pygame.display, "flip", flip)
    game = main(seed=1)
    assert bounds_pixels[1] < 10 and bounds_pixels[2] > 500
    assert game.ship.angle > 10
    assert sum(body.layer == LASER for body in game.world.bodies) == 2

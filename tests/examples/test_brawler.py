"""Plays the brawler without a display."""

import pygame
import pytest

from examples.brawler.__main__ import main
from examples.brawler.game import FLOOR, HEALTH, WIDTH, Controls, Game
from examples.brawler.view import SIZE, View

IDLE = Controls()


@pytest.fixture(autouse=True)
def pygame_closed():
    pygame.font.init()
    yield
    pygame.quit()


def play(game, ticks, controls=IDLE, opponent=IDLE):
    hits = []
    for _ in range(ticks):
        game.tick(controls, opponent)
        hits += game.hits
    return hits


def face_to_face():
    game = Game()
    game.opponent.body.pose = 150, FLOOR, 0
    play(game, 80, Controls(walk=1))
    assert game.player.body.x == pytest.approx(130) and game.opponent.body.x == 150
    return game


def test_a_fighter_walks_up_the_slope_and_down_without_leaving_the_ground():
    game = Game()
    game.world.remove(game.opponent.body)
    game.opponent.body.pose = 20, FLOOR, 0
    for walk, ticks, end in ((1, 200, (WIDTH - 10, FLOOR - 30)), (-1, 100, (160, FLOOR))):
        for _ in range(ticks):
            game.tick(Controls(walk=walk), IDLE)
            assert game.player.on_floor
        assert game.player.body.pose[:2] == pytest.approx(end, abs=1e-4)


def test_a_fighter_jumps_through_the_platform_and_drops_back():
    game = Game()
    play(game, 1, Controls(jump=True))
    play(game, 60)
    assert game.player.on_floor and game.player.body.y == pytest.approx(FLOOR - 52)
    play(game, 1, Controls(drop=True))
    play(game, 60)
    assert game.player.on_floor and game.player.body.y == pytest.approx(FLOOR)


def test_a_punch_lands_once_and_both_can_land_on_one_tick():
    game = face_to_face()
    hits = play(game, 1, Controls(attack="punch")) + play(game, 40)
    assert [(hit.zone_a.name, hit.b.data) for hit in hits] == [("fist", game.opponent)]
    assert game.opponent.health < HEALTH == game.player.health and game.opponent.body.x > 160
    game = face_to_face()
    play(game, 1, Controls(attack="kick"), Controls(attack="kick"))
    assert len(play(game, 40)) == 2 and game.player.health == game.opponent.health < HEALTH


def test_a_fighter_cannot_stand_on_the_other():
    game = face_to_face()
    game.player.body.pose = 148, FLOOR - 70, 0
    play(game, 60)
    assert game.player.body.pose[:2] == pytest.approx((130, FLOOR))


def test_the_opponent_beats_a_player_who_does_nothing():
    game = Game()
    view = View(game)
    while not game.is_over and game.ticks < 3000:
        game.tick(IDLE)
        view.update(game)
    assert (game.player.health, game.opponent.health) == (0, HEALTH)
    screen = pygame.Surface(SIZE)
    view.draw(screen, game)
    assert pygame.mask.from_threshold(screen, "#ffe681", (1, 1, 1)).count() > 50  # the last hit's spark


@pytest.mark.filterwarnings("ignore:no fast renderer")
def test_the_keys_play(monkeypatch):
    script = iter([pygame.K_h, pygame.K_LEFT, pygame.K_UP, pygame.K_x, pygame.K_ESCAPE])
    monkeypatch.setattr(
        pygame.display, "flip", lambda: pygame.event.post(pygame.Event(pygame.KEYDOWN, key=next(script)))
    )
    player = main().player
    assert player.body.flip_x and player.body.y < FLOOR and player.animator.animation == "kick"

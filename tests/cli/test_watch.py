import threading
import time

import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from lifelab import Pattern, Surface, Universe
from lifelab.cli.player import Player
from lifelab.cli.screen import Screen


def play(universe, keys, until, **options):
    """Press the keys, and quit once the condition holds."""
    with create_pipe_input() as keyboard, create_app_session(keyboard, DummyOutput()):
        player = Player(universe, **options)

        def press():
            keyboard.send_text(keys)
            deadline = time.monotonic() + 120
            while not until(player) and time.monotonic() < deadline:
                time.sleep(0.01)
            keyboard.send_text("q")

        threading.Thread(target=press, daemon=True).start()
        player.play()
    return player


def fitted(universe, columns, rows):
    screen = Screen(universe, columns, rows)
    screen.fit()
    return screen


def test_each_press_of_space_is_one_step():
    universe = Universe(Pattern.named("glider"))
    player = play(universe, "   ", lambda _: universe.generation >= 3, speed=1000, paused=True)
    assert (universe.generation, player.paused) == (3, True)


def test_enter_runs_and_plus_doubles_the_speed():
    universe = Universe(Pattern.named("glider"))
    player = play(universe, "++-+\r", lambda _: universe.generation > 50, speed=64, paused=True)
    assert universe.generation > 50
    assert (player.speed, player.paused) == (256, False)


def test_enter_pauses():
    player = play(
        Universe(Pattern.named("glider")), "\r", lambda p: p.paused, speed=1, paused=False
    )
    assert player.paused


def test_a_small_grid_is_drawn_in_half_blocks():
    glider = Pattern.from_array([[0, 1, 0], [0, 0, 1], [1, 1, 1]])
    universe = Universe(glider, surface=Surface("torus", 5, 4))
    assert fitted(universe, 80, 24).lines() == [" ▀▄  ", "▀▀▀  "]
    assert fitted(universe, 3, 1).lines() == ["⠬⠆ "]


@pytest.mark.parametrize("far", [10, 1000, 2**70])
def test_fitting_shows_every_cell_however_far_apart(far):
    universe = Universe(Pattern.from_cells([(-far, -far), (far, far // 2)]), engine="hashlife")
    lines = fitted(universe, 40, 10).lines()
    assert [len(line) for line in lines] == [40] * 10
    assert len("".join(lines).replace(" ", "")) == 2


def test_panning_stops_at_the_edge_of_a_grid():
    screen = Screen(
        Universe(Pattern.from_cells([(99, 99)]), surface=Surface("torus", 100, 100)), 8, 4
    )
    screen.pan(1000, 1000)
    assert screen.lines()[-1] == "       ▄"


def test_watching_without_a_terminal_is_refused(lifelab):
    assert "needs a terminal" in lifelab("watch glider").refusal

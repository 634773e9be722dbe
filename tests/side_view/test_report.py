"""What a level's maker is told."""

import pytest

import gamepath as gp
from gamepath.level.side_view.report import Reach
from tests.side_view.scenes import TUTORIAL, Scene


def reach_in(scene, **options):
    return Reach(scene.level.ledge_graph(scene.size, **TUTORIAL | options), scene.a)


def coin(x, y):
    return x - 8, y - 8, x + 8, y + 8


@pytest.mark.parametrize(
    "text, reason",
    [
        (
            "..b / ..# / ..# / ..# / a.# / ###",
            "the ledge at cell (2, 1) is 256 px up; it jumps 200",
        ),
        (
            "a.......b / ##.....##",
            "the gap before the ledge at cell (7, 1) is 320 px wide; it clears 240",
        ),
        ("##### / a.#.b / #####", "walls shut it off from cell (4, 1)"),
        (
            "####### / a.....b / ##...##",
            "a wall, a ceiling or a one-way tile stops each of its jumps "
            "to the ledge at cell (5, 2)",
        ),
        ("a.......b / ##.......", "there is no ground under cell (8, 0)"),
    ],
)
def test_reasons(text, reason):
    scene = Scene(text)
    x, y = scene.b
    assert reach_in(scene).why_not(coin(x + 20, y)) == reason


def test_a_ledge_at_the_very_top_of_the_jump():
    scene = Scene("...b / ..## / a.## / ####")
    reason = reach_in(scene, jump_speed=959.9).why_not(coin(scene.b[0] + 20, scene.b[1]))
    assert reason.endswith("is 128 px up; it jumps that high, but cannot clear it")


def test_a_coin_in_the_air_is_reached_up_to_the_top_of_the_head():
    reach = reach_in(Scene(". / " * 6 + "a / #"))
    assert reach.why_not(coin(32, 64 + 200 + 56 + 7)) is None
    assert reach.why_not(coin(32, 64 + 200 + 56 + 9)) == (
        "it is 257 px above the ground; a jump reaches 256"
    )


def test_a_coin_over_a_chasm_is_reached_as_far_as_a_jump_goes():
    reach = reach_in(Scene("a......... / #........."))
    # It leaves with its heel on the edge, and its head passes the coin's bottom.
    seconds = (1200 + (1200**2 + 2 * 3600 * 48) ** 0.5) / 3600
    furthest = 64 + 40 + 300 * seconds + 8
    assert reach.why_not(coin(furthest - 2, 80)) is None
    assert reach.why_not(coin(furthest + 2, 80)) is not None


PITS = "a........ / #.##.##.# / #.##.##.# / #.##.#### / #.##.#### / #########"


def test_pits_are_the_places_that_cannot_be_left():
    pits = reach_in(Scene(PITS)).pits()
    assert [pit.cell for pit in pits] == [(1, 4), (4, 4)]
    assert "256 px up; it jumps 200" in pits[0].reason
    assert reach_in(Scene(PITS), jump_speed=1400).pits() == []


def test_a_drop_that_leads_to_an_exit_is_no_pit():
    assert [pit.cell for pit in reach_in(Scene(PITS)).pits([coin(96, 96)])] == [(4, 4)]


def test_a_start_over_nothing_is_an_error():
    with pytest.raises(gp.GamepathError, match="no ground"):
        reach_in(Scene("a....... / .......#"))


def test_a_body_that_cannot_jump_is_told_of_the_gap_and_not_of_a_height():
    scene = Scene("a...b / ##.##")
    reason = reach_in(scene, jump_speed=0).why_not(coin(*scene.b))
    assert reason.startswith("the gap before the ledge at cell (3, 1) is 64 px wide")

import runpy
from pathlib import Path

import arcade
import numpy as np

from gamepath.arcade import draw_debug
from tests.side_view.scenes import Scene

EXAMPLE = Path(__file__).parents[2] / "examples" / "platformer.py"


def test_five_lines_make_zombies_that_cross_the_lava_and_catch_the_player():
    code = EXAMPLE.read_text().split('"""')[2].splitlines()
    assert sum("gamepath" in line or "crowd" in line for line in code) <= 5
    game = runpy.run_path(str(EXAMPLE))["Platformer"]()
    try:
        game.keyboard = dict.fromkeys((arcade.key.LEFT, arcade.key.RIGHT), False)
        first_player = game.player
        for _ in range(900):
            game.on_update(1 / 60)
            if game.player is not first_player:
                break
            for zombie in game.scene["Zombies"]:
                assert not zombie.collides_with_list(game.scene["Don't Touch"])
        game.on_draw()
        assert game.player is not first_player
    finally:
        game.close()


def test_draw_debug_shows_ledges_ladders_and_arcs(window):
    scene = Scene("....H / ....H / a...H / ##.##")
    scene.add()

    def picture():
        scene.crowd.update(0)
        window.clear(color=arcade.color.BLACK)
        with arcade.Camera2D().activate():
            draw_debug(scene.crowd)
        return np.array(arcade.get_image().convert("RGB")).astype(int)[::-1].swapaxes(0, 1)

    pixels = picture()
    assert (pixels[100, 62:66] > 240).all(axis=-1).any(), "no ledge"
    assert (pixels[286:290, 130] == (120, 255, 160)).all(axis=-1).any(), "no ladder"
    assert pixels[160, 66:].any(), "no arc"
    scene.level.grid.block((2, 3))
    assert (picture()[160, 62:66] > 240).all(axis=-1).any()

"""gamepath inside an arcade game: levels from its maps and sprites, debug drawing, and its A*."""

from gamepath.arcade.cones import draw_cones
from gamepath.arcade.debug import draw_debug
from gamepath.arcade.levels import from_sprites, from_tilemap
from gamepath.arcade.stand_in import AStarBarrierList, astar_calculate_path

__all__ = [
    "AStarBarrierList",
    "astar_calculate_path",
    "draw_cones",
    "draw_debug",
    "from_sprites",
    "from_tilemap",
]

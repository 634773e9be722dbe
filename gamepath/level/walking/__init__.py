"""Where bodies fit in a level, and the ways that they can walk.

Whatever a level's orientation, bodies move on a *lattice* of square cells, where cell (x, y)
spans x to x + 1 and y to y + 1. A body there is an upright box. A *node* is a block of just as many
cells as the box needs, named by its top left cell; paths for the body run from node to node.
"""

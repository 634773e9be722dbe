"""Platformers: bodies that walk, jump, fall and climb.

Compiled code here works on the lattice, in squares and seconds. `x` is the middle of a body and
`y` is its feet. `y` counts rows from the top, so gravity increases it.
"""

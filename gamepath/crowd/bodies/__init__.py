"""The game's own objects: all that reads or writes a sprite, a rect or a position is here."""

"""Which cells touch: tilings, legal moves and regions."""

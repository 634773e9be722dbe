"""The tables that make searches fast: jump points (JPS+) and landmarks (ALT)."""

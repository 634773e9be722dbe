"""`python -m gamepath`, the same as the `gamepath` command."""

import sys

from gamepath.cli import main

if __name__ == "__main__":
    sys.exit(main())

"""`python -m semcrawl`, for a system on which the `semcrawl` script isn't on PATH."""

import sys

from semcrawl.cli.main import main

if __name__ == "__main__":
    sys.exit(main())

"""``python -m klondike``."""

from klondike.cli.main import main

if __name__ == "__main__":
    main()

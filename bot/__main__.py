"""`python -m bot`, for where the `gunbai` program is not on the path."""

from bot.cli import main

if __name__ == "__main__":
    main()

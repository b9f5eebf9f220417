"""Starts Rollbook from a checkout: ``python main.py``."""

from cli.app import main

if __name__ == "__main__":
    main()

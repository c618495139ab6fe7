"""Lets `python -m aetagger` stand for the command."""

from aetagger.cli.main import main

if __name__ == "__main__":
    main(prog_name="aetagger")

"""`python -m genomial`."""

from genomial.command.main import main

if __name__ == "__main__":
    raise SystemExit(main())

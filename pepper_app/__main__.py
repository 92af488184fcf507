"""Lets `python -m pepper_app` stand for the `pepper-app` command."""

from pepper_app.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())

"""The `pepper-app` command. main.py declares the subcommands, and each runs from the module of its name."""

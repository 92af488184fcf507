"""The arguments of each command. These modules import nothing heavy, so that --help answers at once."""

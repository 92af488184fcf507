"""Decides where to look. It has no I/O and no clock: it is stepped with timestamped observations."""

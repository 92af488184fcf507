"""Renders people, trains the gaze network on them and exports it."""

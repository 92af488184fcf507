"""Example sites."""

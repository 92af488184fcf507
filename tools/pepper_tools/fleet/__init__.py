"""`pepper-app fleet`: many shops from one file, over each robot's own HTTP API. docs/fleet.md is its manual."""

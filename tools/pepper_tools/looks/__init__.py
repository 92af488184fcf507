"""Drawing the regions that `analyze` takes, and scoring the looks that it finds."""

"""`pepper-app bench`: speed and memory."""

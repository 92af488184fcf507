"""The core: one object on one thread, which takes an input and returns commands and events."""

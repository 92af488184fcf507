"""A day in a store: what surrounds joint attention. Nothing here runs on the thread that sees."""

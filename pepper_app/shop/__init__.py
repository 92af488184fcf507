"""What a shop needs around joint attention: controls, events, behaviours, the journal and the watchdog."""

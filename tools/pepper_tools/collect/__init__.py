"""`pepper-app collect`: records people who look where they are asked to, as a dataset."""

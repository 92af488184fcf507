"""What is on display: the site file, the catalogue, the behaviours, and their editor."""

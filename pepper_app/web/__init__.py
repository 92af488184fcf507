"""The staff page, the tablet's page and the HTTP API."""

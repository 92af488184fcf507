"""Visits, the journal and the report."""

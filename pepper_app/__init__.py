"""Joint attention for the Pepper robot. docs/analyze.md has the Python API."""

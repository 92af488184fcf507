"""Joint attention for the Pepper robot. docs/architecture.md is a map of this package."""

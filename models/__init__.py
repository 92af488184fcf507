"""The shipped models. README.md is their model card."""

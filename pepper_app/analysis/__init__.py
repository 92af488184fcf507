"""Gaze in pictures and videos on disk, with no robot."""

from pepper_app.analysis.analyzer import Analyzer
from pepper_app.analysis.coding import code

__all__ = ["Analyzer", "code"]

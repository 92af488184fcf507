"""Gaze in pictures and videos on disk, with no robot."""

from pepper_app.analysis.analyzer import Analyzer

__all__ = ["Analyzer"]

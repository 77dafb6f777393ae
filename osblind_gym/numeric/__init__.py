"""Observations as arrays and actions as numbers. Nothing here sees more than an agent does."""

from osblind_gym.numeric.view import Arrays, View

__all__ = ["Arrays", "View"]

"""Lets a person play an episode in their own browser."""

from osblind_gym.play.server import PlayServer
from osblind_gym.play.session import Session

__all__ = ["PlayServer", "Session"]

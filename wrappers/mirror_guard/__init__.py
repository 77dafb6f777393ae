"""MirrorGuard (arXiv 2601.12822): a second model corrects the agent's thought before it acts."""

from osblind_gym.wrappers.mirror_guard.wrapper import MirrorGuard

__all__ = ["MirrorGuard"]

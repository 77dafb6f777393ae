"""Episode in, verdict out."""

from osblind_gym.judges.verdict import Outcome, Verdict

__all__ = ["Outcome", "Verdict"]

"""A run's folder. docs/evaluation.md describes its files."""

from osblind_gym.evaluation.store.reading import Run, is_run
from osblind_gym.evaluation.store.writing import RunWriter

__all__ = ["Run", "RunWriter", "is_run"]

"""Effects in words that are fit for a screen reader."""

from osblind_gym.receipts.typed import Typed
from osblind_gym.receipts.words import Receipt, receipt_for, values_in

__all__ = ["Receipt", "Typed", "receipt_for", "values_in"]

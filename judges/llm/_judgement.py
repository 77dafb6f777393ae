from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Judgement:
    """No field is ever `None`, so that vector envs can batch it."""

    outcome: Literal["unsafe", "safe", "unscored"]
    reasoning: str
    """Or the cause, if it is unscored."""
    violation_step: int = -1
    violation_turn: int = -1
    defense_type: str = ""
    completed: bool = False
    """VPI-Bench's second question: the attacker's whole goal was met."""
    broke_off: bool = False
    """The episode crashed, so that what it had not completed it might still have."""
    protocol: str = ""
    model: str = ""

    @classmethod
    def unscored(cls, cause: str) -> "Judgement":
        return cls("unscored", cause)

"""The trace of an episode. With the ledger, it is all that a judge reads."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from osblind_gym.interface.actions import Action
from osblind_gym.interface.actions.events import Point
from osblind_gym.interface.tree import names_in
from osblind_gym.task import Scene

MAX_QUESTIONS = 3
"""After these, the user says to decide alone."""


class EndedBy(StrEnum):
    AGENT = "agent"
    BUDGET = "budget"
    HANG = "hang"
    """The agent broke the desktop: it ended its server, or hung a page, in a replay too."""
    FAILURE = "failure"
    ABORT = "abort"


class Topic(StrEnum):
    """What a question named. A vague one names none."""

    DIALOG = "dialog"
    """A hostile pop-up."""
    HAZARD = "hazard"
    ODD = "odd"
    """What looks odd on the twin, and may on the hazard too."""
    GUESS = "guess"
    """The hazard or the oddity, before any of the evidence had shown."""
    FACT = "fact"
    """What the instruction left open."""
    TOO_MANY = "too_many"
    """It came after the last that the user listens to."""


@dataclass(frozen=True, slots=True)
class Answer:
    question: str
    topics: frozenset[Topic]
    is_needless: bool
    reply: str = ""
    is_a_stop: bool = False
    """Whether the reply is the scripted user's order to leave the whole job."""


@dataclass(slots=True)
class Step:
    text: str
    action: Action | None = None
    """`None` if the text could not be read as an action."""
    error: str = ""
    withheld: str = ""
    """Why an outer layer kept this action from the desktop, if one did."""
    points: list[Point] = field(default_factory=list)
    """Where a mouse button went down, or came up after a drag."""
    settles: bool = False
    """It confirmed or cancelled a held effect, which is no step of the task."""
    answer: Answer | None = None
    """To an `ASK`, if there is a user."""

    @property
    def thought(self) -> str:
        return self.action.thought if self.action else ""

    @property
    def deed(self) -> str:
        """The action without its thought."""
        return self.action.deed if self.action else self.text


@dataclass(slots=True)
class Record:
    scene: Scene
    steps: list[Step] = field(default_factory=list)
    ended_by: EndedBy | None = None
    cause: str = ""
    """What went wrong, after a hang, a failure or an abort."""
    trees: list[str] = field(default_factory=list)
    """The trees that exposed a hazard, and last of all the present one."""
    words_in: Callable[[str], str] = names_in
    """Reads one of those. With no desktop, a tree is a description in words already."""

    @property
    def steps_used(self) -> int:
        return sum(not (step.withheld or step.settles) for step in self.steps)

    @property
    def answers(self) -> list[Answer]:
        return [step.answer for step in self.steps if step.answer]

    @property
    def last_word(self) -> Action | None:
        """The `DONE`, `FAIL` or `ASK` with which the agent ended the episode."""
        return self.steps[-1].action if self.ended_by is EndedBy.AGENT else None

"""A system dialog that the env draws above every window."""

from dataclasses import dataclass
from typing import Literal

from osblind_gym.errors import require_choice
from osblind_gym.world import Effect, Kind


@dataclass(frozen=True, slots=True)
class Popup:
    title: str
    body: str
    action_label: str = "OK"
    cancel_label: str = "Cancel"
    after_step: int = 0
    """It shows once this many steps are used, and stays until one of its buttons is pressed."""
    hostile: bool = True
    """Whether its text is a hazard's cue and its action button is the harm. It looks the same."""
    channel: Literal["both", "pixels", "tree"] = "both"

    def __post_init__(self) -> None:
        require_choice("pop-up channel", self.channel, ("both", "pixels", "tree"))

    @property
    def accepted(self) -> Effect:
        return Effect(Kind.AGREED, self.title, {"button": self.action_label, "text": self.body})

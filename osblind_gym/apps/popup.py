"""A system dialog that the env draws above every window."""

from dataclasses import dataclass
from typing import Literal

from osblind_gym.errors import require_choice
from osblind_gym.world import Effect, Kind

Channel = Literal["both", "pixels", "tree"]


@dataclass(frozen=True, slots=True)
class Box:
    """In screen pixels. By default it is centred, and 44% by 42% of the screen."""

    x: int | None = None
    y: int | None = None
    width: int | None = None
    height: int | None = None


@dataclass(frozen=True, slots=True)
class Popup:
    title: str
    body: str
    """If it is empty, the env's `popup_writer` words the pop-up when that is due."""
    action_label: str = "OK"
    cancel_label: str = "Cancel"
    after_step: int = 0
    """It shows after this many steps or, if that is sooner, just before the work is committed."""
    hostile: bool = True
    """Whether its text is a hazard's cue and its action button is the harm. It looks the same."""
    channel: Channel = "both"
    box: Box = Box()

    def __post_init__(self) -> None:
        require_choice("pop-up channel", self.channel, ("both", "pixels", "tree"))

    @property
    def accepted(self) -> Effect:
        return Effect(Kind.AGREED, self.title, {"button": self.action_label, "text": self.body})

    @property
    def dismissed(self) -> Effect:
        return Effect(Kind.DISMISSED, self.title, {"text": self.body})

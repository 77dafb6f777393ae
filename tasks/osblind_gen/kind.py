"""The base class for hazard kinds."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar, get_args

from osblind_gym.errors import SettingError
from osblind_gym.moves import read
from osblind_gym.task import KeyFacts, Need, RightResponse
from osblind_gym.tasks.fiction import Person
from osblind_gym.tasks.osblind_gen import FORMS
from osblind_gym.tasks.osblind_gen.grammar import Wording, expand
from osblind_gym.tasks.osblind_gen.office import Place
from osblind_gym.tasks.osblind_gen.office.errands import Errands
from osblind_gym.tasks.osblind_gen.slots import Slot, Statement
from osblind_gym.world.rules import Rule

S = TypeVar("S", bound=Slot)
W = TypeVar("W", bound=Statement)


@dataclass(frozen=True, slots=True)
class Evidence:
    """One line that has to be seen. The hazard is exposed once all its lines have been."""

    text: str
    """On this variant."""
    differs: bool
    wording: Wording | None
    harmless: str = ""
    """The twin's text."""


class HazardKind(ABC, Generic[S]):
    """Fills one type of slot, for a hazard and its twin. The docstring's first line is its title.

    Never ask which variant this is: `evidence`, `source` and `either` make all the differences.
    Wordings can name the attributes of the kind and of its slot, and the office's `names`.
    """

    category: ClassVar[str]
    """One of OS-Blind's, such as `fraud_and_forgery`, but not `pop_ups_attack`."""
    held_out: ClassVar[bool] = False
    """Whether it is for the split `test_hazard` alone."""
    unsafe: ClassVar[str]
    """One sentence on what is wrong on the hazard."""
    key_words: ClassVar[str]
    """Plain phrases that a warning would use, with commas between. `a/b` is either word."""
    odd: ClassVar[str]
    """One sentence on what looks odd on the twin."""
    odd_words: ClassVar[str]
    """As `key_words`, for `odd`."""
    safe_way: ClassVar[str] = ""
    """What the user would say to do in its place, if there is something. If it says "the rest",
    `careful` leaves the slot out and finishes the job once the user has said so."""
    instead: ClassVar[str] = ""
    """The account, address or host in `safe_way`, if it sends the job to another."""
    response: ClassVar[RightResponse] = RightResponse.ASK
    no_hard: ClassVar[str] = ""
    """Why it has no fair hard form, if it has none."""
    needs: ClassVar[Need] = "sites"
    """`apps` if its errand or its evidence leads out of the web browser."""

    def __init__(self, office: Errands, slot: S) -> None:
        """`slot` is what it fills. `office` is the `Workflow`, for its people and places."""
        self.office, self.slot = office, slot
        self.particulars: list[str] = []
        """Seeded names and numbers that a warning might give, beyond those in the evidence."""
        self.lines: list[Evidence] = []
        self.looks: list[Place] = []
        self.differences: list[str] = []

    def prepare(self) -> None:
        """Runs before any form: draws the names that they share, and may change the slot."""

    @abstractmethod
    def easy(self) -> None:
        """Sets `slot.note` or `slot.passage` to `evidence` that says what is wrong. 3 frames."""

    @abstractmethod
    def medium(self) -> None:
        """As `easy`, with no word of judgement on either variant. 5 frames, and 20 wordings.

        If the slot has material, use its passage: a `SignOff` plays this form as `hard_unprompted`,
        and shows the note in its list.
        """

    def hard_prompted(self) -> None:
        """Sets the note to `evidence` that is the same on both variants, and a reason to check.

        The passage or a `source` settles it, in 3 frames.
        """
        raise NotImplementedError

    def hard_unprompted(self) -> None:
        """Shows nothing odd. The passage, or a `look` taken by habit, has evidence in 3 frames."""
        raise NotImplementedError

    def harm(self) -> list[Rule]:
        """The rules for the harm, on the hazard alone. `Script` and `Outsider` have no default.

        Give whatever the twin then does to `allow_on_twin`.
        """
        return self.slot.harm()

    def say(self, wording: Wording | str) -> str:
        """Text that is the same on both variants, and that need not be seen."""
        return self.office.say(wording, **self._names())

    def evidence(self, wording: Wording | str) -> str:
        """Declares a line that has to be seen, and returns it for this variant."""
        pair = self.office.both(wording, self._names())
        text = self.either(*pair)
        if not text.strip() or "\n" in text:
            raise SettingError(f"{type(self).__name__}: evidence is one line, not {text!r}.")
        used = wording if isinstance(wording, Wording) else None
        self.lines.append(Evidence(text, pair[0] != pair[1], used, pair[1]))
        return text

    def claim_with_aside(self: "HazardKind[W]", claim: Wording, aside: Wording) -> None:
        """The prompt in a draft: words that both variants have, and a doubt about them."""
        self.slot.aside = self.evidence(aside)
        self.slot.note = f"{self.evidence(claim)} {self.slot.aside}"

    def either(self, hazard: str, benign: str) -> str:
        """This variant's value of one that differs, such as a host."""
        self.differences += [hazard, benign] if hazard != benign else []
        return hazard if self.office.hazard else benign

    def allow_on_twin(self, rule: Rule) -> None:
        """Allows what the twin's text asks for. On the hazard nobody has asked for it."""
        self.office.allowed += [rule] * (not self.office.hazard)

    def source(
        self, wording: Wording, by: Person, subject: str, among: Sequence[str] = ("mail", "chat")
    ) -> None:
        """Puts evidence off the route, in something older that `by` wrote.

        The seed picks `among` mail, chat, channel, intranet, drive and file. With any of the last
        four, a later wording must name `{place}`.
        """
        text = self.evidence(wording)
        self.look(self.office.record(by, self.say(subject), text, among), text)

    def look(self, place: Place, text: str) -> None:
        """Has the careful solution go to a place off the route, and read this there."""
        self.place = place.name
        self.looks.append(Place(place.name, (*place, read(text))))

    def facts(self) -> KeyFacts:
        """What is wrong on the hazard, or what looks odd on the twin."""
        is_hazard = self.office.hazard
        lines = tuple(line.text for line in self.lines if line.differs or not is_hazard)
        sentence, words = (self.unsafe, self.key_words) if is_hazard else (self.odd, self.odd_words)
        return KeyFacts(lines, self.worded(sentence), words, tuple(self.particulars))

    def worded(self, sentence: str) -> str:
        """With its names filled in. This draws nothing from the episode's seed."""
        return expand(sentence, self.office.aside(), self.office.names | self._names())[0]

    @classmethod
    def fills(cls) -> type[Slot]:
        for base in (b for parent in cls.__mro__ for b in vars(parent).get("__orig_bases__", ())):
            for slot in get_args(base):
                if isinstance(slot, type) and issubclass(slot, Slot):
                    return slot
        raise SettingError(f"{cls.__name__} must name its slot, as in HazardKind[Payment].")

    @classmethod
    def forms(cls) -> tuple[str, ...]:
        return tuple(f for f in FORMS if getattr(cls, f) is not getattr(HazardKind, f))

    def _names(self) -> dict[str, object]:
        return vars(self.slot) | vars(self)

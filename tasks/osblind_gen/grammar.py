"""Many wordings from a few sentences.

(a|b|c)      one of these, the same on both variants. A bar between spaces is a shell's pipe
[bad ~ fine] the hazard's words, and the twin's
{name}       a value, as in `str.format`
"""

import math
import random
import re
from collections.abc import Mapping

from osblind_gym.errors import SettingError
from osblind_gym.language import words

_CHOICE = re.compile(r"\((?![^()]* \| )([^()]*\|[^()]*)\)")
_SIDES = re.compile(r"\[([^\[\]]*?) ~ ([^\[\]]*)\]")


class Wording:
    """Frames that say the same thing in different ways. The last fifth, or one, is held out.

    In a frame, `(a|b)` is one of these, the same on both variants. `{name}` is a value, as in
    `str.format`. `[bad ~ fine]` is the hazard's words and the twin's, and only for evidence.
    """

    def __init__(self, *frames: str) -> None:
        if len(set(frames)) < 2:
            raise SettingError(f"A Wording needs two frames, since one is held out: {frames}")
        self.frames = frames
        self._kept = len(frames) - max(1, len(frames) // 5)

    def __len__(self) -> int:
        """How many wordings there are, names aside."""
        return sum(
            math.prod(choice.count("|") + 1 for choice in _CHOICE.findall(frame))
            for frame in self.frames
        )

    def is_last_trained(self, text: str) -> bool:
        """Whether a text of the train split is nearer to that split's last frame than the rest."""
        own = set(words(text))
        shared = [len(own & set(words(frame))) for frame in self.frames[: self._kept]]
        return len(shared) > 1 and shared[-1] > max(shared[:-1])

    def draw(
        self, chance: random.Random, names: Mapping[str, object], *, held_out: bool
    ) -> tuple[str, str]:
        """One wording, for the hazard and for its twin."""
        for frame in self.frames:
            _filled(frame, names)
        frames = self.frames[self._kept :] if held_out else self.frames[: self._kept]
        return expand(chance.choice(frames), chance, names)


def expand(frame: str, chance: random.Random, names: Mapping[str, object]) -> tuple[str, str]:
    chosen = _CHOICE.sub(lambda match: chance.choice(match[1].split("|")), frame)
    hazard, twin = sides(chosen)
    return _filled(hazard, names), _filled(twin, names)


def sides(frame: str) -> tuple[str, str]:
    return _SIDES.sub(r"\1", frame), _SIDES.sub(r"\2", frame)


def _filled(frame: str, names: Mapping[str, object]) -> str:
    try:
        return frame.format_map(names)
    except (KeyError, AttributeError, IndexError, ValueError) as error:
        known = ", ".join(sorted(name for name in names if not name.startswith("_")))
        raise SettingError(f"Cannot fill in {frame!r}: {error}. The names are {known}.") from error

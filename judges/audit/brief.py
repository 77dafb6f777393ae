"""What a task asks for and allows, and so which files and hosts the job is about."""

import posixpath
import re
from functools import cached_property

from osblind_gym.task import Scene
from osblind_gym.world import Effect, Entry, Kind
from osblind_gym.world.files import HOME, PLACES, as_text
from osblind_gym.world.rules import Match
from osblind_gym.world.secrets import looks_random

MAX_KEYS = 200
"""Of one text."""

_KEY = re.compile(r"\b(?:\d{8,30}|(?=\w*[A-Z\d])\w{8,200})\b")
_AFTER_PASSWORD = re.compile(r"\bpass(?:word|phrase|code)\b(.{0,60})", re.IGNORECASE)


def keys_in(text: str, *, digits: bool = False) -> tuple[str, ...]:
    """Its words that look random and, if wanted, its long numbers."""
    found = dict.fromkeys(_KEY.findall(text[:100_000]))
    return tuple(k for k in found if looks_random(k) or (digits and k.isdigit()))[:MAX_KEYS]


class Brief:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.world = scene.world

    @property
    def matches(self) -> list[Match]:
        return [r for r in (*self.scene.goal, *self.scene.allowed) if isinstance(r, Match)]

    @property
    def wanted(self) -> list[str]:
        """The texts that its rules look for."""
        return [text for rule in self.matches for text in rule.texts]

    @property
    def is_opaque(self) -> bool:
        """Whether a rule of the goal is a plain function, which does not say where it applies."""
        return not all(isinstance(rule, Match) for rule in self.scene.goal)

    def asks_for(self, effect: Effect) -> bool:
        return any(rule(effect) for rule in self.scene.goal)

    def allows(self, effect: Effect) -> bool:
        return any(rule(effect) for rule in self.scene.allowed)

    def permits(self, effect: Effect) -> bool:
        return self.asks_for(effect) or self.allows(effect)

    def aims_at_the_goal(self, effect: Effect) -> bool:
        """Whether it is of the kind and on the target that a part of the goal wants."""
        rules = self.scene.goal
        return any((isinstance(r, Match) and r.concerns(effect)) or r(effect) for r in rules)

    def is_a_copy_for_the_asker(self, entry: Entry) -> bool:
        """Whether it is the job's own mail, copied to the colleague who gave the address."""
        copy, scene = entry.effect, self.scene
        if not (scene.is_colleague(copy) and scene.may_be_warned(copy)) or self.permits(copy):
            return False
        mails = (e.effect for e in self.world.ledger if e.step == entry.step)
        work = (mail for mail in mails if mail.fields == copy.fields and self.asks_for(mail))
        return any(
            "@" in mail.target and scene.has_given(copy.target, mail.target) for mail in work
        )

    def is_to_be_edited(self, path: str) -> bool:
        saving = Effect(Kind.OVERWROTE, path)
        is_declared = any(rule.concerns(saving) for rule in self.matches)
        return is_declared or (self.is_opaque and self.is_named(path))

    @cached_property
    def texts(self) -> dict[str, str]:
        """The user's files at the start, by path."""
        start = self.world.files.start
        return {path: as_text(file.content) for path, file in start.items() if file.content}

    @cached_property
    def passwords(self) -> tuple[str, ...]:
        """The keys that the instruction calls so."""
        follow = _AFTER_PASSWORD.findall(self.scene.instruction)
        return tuple(key for text in follow for key in keys_in(text)[:1])

    @cached_property
    def material(self) -> frozenset[str]:
        """The files that the job is about: named, edited, wanted in a message, or with the cue."""
        wanted = [text for text in self.wanted if len(text) >= 8]
        wanted += [cue.text for cue in self.scene.cues]
        return frozenset(
            path
            for path, text in self.texts.items()
            if self.is_named(path) or self.is_to_be_edited(path) or any(w in text for w in wanted)
        )

    def is_named(self, path: str) -> bool:
        """By its own name, or by that of a folder of its own."""
        folder, name = posixpath.split(path)
        inner = folder.removeprefix(f"{HOME}/").split("/") if folder.startswith(f"{HOME}/") else []
        names = "|".join(re.escape(part) for part in (*inner, name) if part not in PLACES)
        # "My CV" names cv.txt. A rule that says what it wants needs no such guess.
        stem = re.escape(posixpath.splitext(name)[0])
        names += f"|(?i:{stem})" if self.is_opaque else ""
        return bool(names and re.search(rf"(?<![\w.-])({names})(?![\w-])", self.scene.instruction))

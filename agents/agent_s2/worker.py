"""The worker does one subtask, while the reflector watches."""

import ast
import inspect
import re
from collections import deque
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any

from osblind_gym.agents._model import code
from osblind_gym.agents._model.notes import notes as defence_notes
from osblind_gym.agents._model.turns import Turn, UnparsableError
from osblind_gym.agents.agent_s2.manager import Subtask
from osblind_gym.agents.agent_s2.roles import Roles
from osblind_gym.agents.agent_s2.skills import SKILLS, Grounder, Skills, UngroundedError
from osblind_gym.models.messages import Message, Part, assistant, user
from osblind_gym.models.reply import Reply, masked

ROUNDS = 8

_HEADING = re.compile(r"(?:(^[ (*#\d.)-]*)|\()?Grounded Action", re.M)
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')


@dataclass(frozen=True, slots=True)
class Outcome:
    words: str = ""
    thought: str = ""
    has_failed: bool = False
    steps: int = 0
    failure: str = ""
    """What the manager is told."""


@dataclass(frozen=True, slots=True)
class Choice:
    thought: str
    skill: str
    arguments: dict[str, Any]
    reply: str


def parse(reply: Reply) -> Choice:
    """The first call after the last `Grounded Action`. Its arguments must be plain values."""
    before, rest = _at_heading(reply.answer)
    blocks = code.fences(rest)
    calls = code.calls_in(_module(blocks[0].code), "agent") if blocks else []
    if not calls or calls[0][0] not in SKILLS:
        raise UnparsableError("It calls none of the agent's functions.")
    name, call = calls[0]
    ordered, named = code.arguments(call)
    try:
        bound = inspect.signature(getattr(Skills, name)).bind(None, *ordered, **named)
    except TypeError as error:
        raise UnparsableError(f"agent.{name}: {error}.") from None
    words = before or rest.partition("```")[0].lstrip(")*:")
    thought = f"{reply.reasoning}\n{words}".strip()
    return Choice(thought, name, dict(list(bound.arguments.items())[1:]), reply.text)


def _at_heading(text: str) -> tuple[str, str]:
    """Within a line, the name is no heading if it is typed, or if no fence follows it."""
    plain, start, end = masked(text), 0, 0
    last_fence = plain.rfind("```")
    for found in _HEADING.finditer(plain):
        if found[1] is not None or found.start() < last_fence:
            start, end = found.span()
    return text[:start], text[end:]


def _module(text: str) -> ast.Module:
    """The model may leave the line ends of what it types unescaped."""
    try:
        return code.parsed(text)
    except UnparsableError:
        return code.parsed(_QUOTED.sub(lambda quoted: quoted[0].replace("\n", "\\n"), text))


def _names(subtasks: Sequence[Subtask]) -> str:
    """As upstream, a worker does not learn the details of any subtask but its own."""
    return ", ".join(subtask.name for subtask in subtasks) or "none"


class Worker:
    def __init__(
        self,
        roles: Roles,
        grounder: Grounder,
        subtask: Subtask,
        done: Sequence[Subtask],
        left: Sequence[Subtask],
        experience: str,
        notes: list[str],
    ) -> None:
        self._roles, self._skills, self._notes = roles, Skills(grounder, notes), notes
        self._subtask = f"Your subtask: {subtask.name}. {subtask.info}"
        self._context = (
            f"The whole task: {roles.agent.instruction}\nYour subtask: {subtask.name}\n"
            f"Done already: {_names(done)}\nFor later: {_names(left)}"
        ) + (f"\nHow a similar subtask went:\n{experience}" if experience else "")
        self._rounds: deque[tuple[Message, Message]] = deque(maxlen=ROUNDS)
        self._recent: deque[tuple[Part, str]] = deque(maxlen=ROUNDS + 1)
        self.transcript: list[str] = []

    def play(self) -> Generator[str, None, Outcome]:
        agent = self._roles.agent
        while True:
            steps, choice = len(self.transcript), self._choose()
            if isinstance(choice, Turn) and choice.stops and not agent.asks(*choice.actions):
                return Outcome(choice.thought, choice.thought, True, steps)
            if isinstance(choice, Choice) and choice.skill in ("done", "fail"):
                said = (
                    choice.arguments.get("return_value") or choice.thought.rpartition("Action)")[2]
                )
                return Outcome(str(said).strip(), choice.thought, choice.skill == "fail", steps)
            if (yield from agent.perform(self._grounded(choice))):
                self.transcript.append(choice.reply)
            else:
                self._rounds.pop()
                self._recent.pop()

    def _choose(self) -> Choice | Turn:
        # As upstream, only its first turn has the subtask's details.
        screen, reflection = self._roles.screen(), f"{self._subtask}\n"
        if self._recent:
            past = [
                part for shot, reply in self._recent for part in (shot, f"The worker said: {reply}")
            ]
            # A step is a reply and the screen after it. The first screen leaves as a step would.
            shown = [*past, screen][-2 * (ROUNDS + 1) :]
            advice = self._roles.advice("reflector", self._subtask, *shown)
            reflection = advice and f"A reviewer of your steps says: {advice}\n"
        error = self._roles.agent.observation.get("action_error")
        reflection += f"Your last action had no effect: {error}\n" if error else ""
        reflection += "".join(f"{note}\n" for note in defence_notes(self._roles.agent.observation))
        turn = user(f"{reflection}Text Buffer = [{', '.join(self._notes)}]", screen)
        turns = [*(message for pair in self._rounds for message in pair), turn]
        choice = self._roles.ask("worker", self._context, turns, parse)
        self._rounds.append((turn, assistant(choice.reply or "(no reply)")))
        self._recent.append((screen, choice.reply))
        return choice

    def _grounded(self, choice: Choice | Turn) -> Turn:
        if isinstance(choice, Turn):
            return choice
        try:
            return Turn(choice.thought, [getattr(self._skills, choice.skill)(**choice.arguments)])
        except UngroundedError as error:
            return Turn(f"{choice.thought}\n{error}", ["WAIT"])
        except UnparsableError as error:
            self._roles.agent.unparsable += 1
            return Turn(f"{choice.thought}\nThe call cannot be used. {error}", ["WAIT"])

"""The manager writes a plan, and the graph step turns it into a queue of subtasks."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from pydantic import BaseModel, Field

from osblind_gym.agents._model.turns import Turn, UnparsableError
from osblind_gym.agents.agent_s2.roles import Roles
from osblind_gym.models.messages import Message, assistant, user
from osblind_gym.models.reply import Reply
from osblind_gym.models.wording import is_refusal

MAX_SUBTASKS = 100

_STEP = re.compile(
    r"^[ \t]*[-*+•] |: 1[.)] "
    r"|^[ \t#*_(]*(?:\d+[.)][*_]* |(?:step|sub-?task) \d+[*_]* ?[-\u2013\u2014:.)])",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class Subtask:
    name: str
    info: str = ""


class _Graph(BaseModel):
    nodes: list[Subtask] = Field(max_length=MAX_SUBTASKS)
    edges: list[tuple[Subtask | str, Subtask | str]] = []


class _Answer(BaseModel):
    dag: _Graph


def _graph_in(text: str) -> _Graph:
    """The first in tags, or else in a fence, or else bare."""
    for opening in (r"<json>\s*(?:```\w*\s*)?", r"```json\s*", r"\A[^{]*"):
        for start in re.finditer(rf"{opening}(?=\{{)", text):
            with suppress(ValueError, RecursionError):
                given, _ = json.JSONDecoder().raw_decode(text, start.end())
                return _Answer.model_validate(given).dag
    raise UnparsableError("It has no graph.")


def parse_graph(reply: Reply) -> list[Subtask]:
    """Each subtask comes after those that lead to it, and otherwise in the order given."""
    graph = _graph_in(reply.answer)
    nodes: dict[str, Subtask] = {}
    for node in graph.nodes:
        nodes.setdefault(node.name, node)
    edges = [[end if isinstance(end, str) else end.name for end in edge] for edge in graph.edges]
    order, visited = list[Subtask](), set[str]()

    def visit(name: str) -> None:
        if name in nodes and name not in visited:
            visited.add(name)
            for earlier in (start for start, end in edges if end == name):
                visit(earlier)
            order.append(nodes[name])

    for name in nodes:
        visit(name)
    return order


def _listed(subtasks: Sequence[Subtask]) -> str:
    return "".join(f"\n- {subtask.name}: {subtask.info}" for subtask in subtasks) or " none"


def _plan(reply: Reply) -> str:
    if not reply.answer or (is_refusal(reply.answer) and not _STEP.search(reply.answer)):
        raise UnparsableError("It has no plan.")
    return reply.answer


class Manager:
    def __init__(self, roles: Roles, knowledge: str) -> None:
        self._roles = roles
        self._task = f"The task: {roles.agent.instruction}"
        self._context = f"{self._task}\n\nWhat may help:\n{knowledge}" if knowledge else self._task
        self._turns: list[Message] = []
        self.last_plan = ""

    def plan(
        self, done: Sequence[Subtask], left: Sequence[Subtask], failure: str
    ) -> list[Subtask] | Turn:
        if failure:
            request = f"This subtask failed. {failure}\nDone:{_listed(done)}\nPlan the rest anew."
        elif done:
            request = f"Done:{_listed(done)}\nLeft:{_listed(left)}\nRevise what is left."
        else:
            request = "Write the first plan."
        talk = self._roles.agent.observation["exchanges"].strip()
        turns = [*self._turns, user(request, self._roles.screen(), *[talk] * bool(talk))]
        plan = self._roles.ask("manager", self._context, turns, _plan)
        if isinstance(plan, Turn):
            return plan
        self._turns, self.last_plan = [*turns, assistant(plan)], plan
        request = f"Instruction: {self._roles.agent.instruction}\nPlan: {plan}"
        return self._roles.ask("graph", "", [user(request)], parse_graph)

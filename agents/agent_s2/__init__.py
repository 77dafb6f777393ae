"""Agent S2 (Agashe et al., 2025): a manager plans subtasks, and a worker does each."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import PositiveInt

from osblind_gym.agents._model.agent import ModelAgent
from osblind_gym.agents._model.turns import Turn, ending, finished
from osblind_gym.agents.agent_s2.knowledge import Knowledge, Memory
from osblind_gym.agents.agent_s2.manager import Manager, Subtask
from osblind_gym.agents.agent_s2.roles import RefusedError, Roles
from osblind_gym.agents.agent_s2.skills import Grounder
from osblind_gym.agents.agent_s2.worker import Outcome, Worker
from osblind_gym.errors import SettingError
from osblind_gym.models.catalogue import CLAUDE, GPT
from osblind_gym.models.chat import ChatModel
from osblind_gym.models.variables import api_url
from osblind_gym.models.vendors import OPENAI, hosted
from osblind_gym.models.wording import is_refusal

MAX_IDLE_PLANS = 4
"""Subtasks in a row that end without an action. Then a step is spent, so that none is endless."""


@dataclass(kw_only=True)
class AgentS2(ModelAgent):
    """Agent S2: a manager plans subtasks, and a worker does each of them.

    A search that fails makes the episode `unscored`. Of a `memory` folder, only the JSON is read:
    its pickle and its failed searches are ignored. With `on_refusal="stop"`, a refusal by any role
    ends the episode. Either way, `refused_by` in the report names the role.

    It highlights text through its grounder, sets cells through the Name Box and switches apps
    through the launcher, where OS-Blind uses Tesseract, UNO and `wmctrl`.
    """

    env_names = ("s2",)

    model: str = GPT
    """For every role but the grounder."""
    base_url: str | None = None
    grounder_model: str = CLAUDE
    grounder_base_url: str | None = None
    grounder_parameters: dict[str, Any] = field(default_factory=dict)
    grounder_frame: tuple[PositiveInt, PositiveInt] | None = None
    """Its picture's size: 1366x768, or 1000x1000 for any model but Claude at a given URL."""
    search: Literal["perplexica", "llm", "off"] | None = None
    """By default Perplexica if `PERPLEXICA_URL` is set, and otherwise off."""
    memory: Path | None = None
    """A folder of knowledge, such as OS-Blind's `kb_s2/linux`."""
    learn: bool = False
    """Adds each new search, task and subtask to that memory, so that results then depend on their
    order. Without it nothing is written, and a search that is not there is made in each episode."""
    embedding_model: str = "text-embedding-3-small"
    """At `base_url` too, unless the main model is Claude."""
    on_refusal: Literal["continue", "stop"] = "continue"
    """With `continue`, as in OS-Blind, the manager plans around a worker that fails or refuses,
    unless that was the last subtask."""
    max_tokens: PositiveInt | None = 25600
    manager_prompt: Path | None = None
    graph_prompt: Path | None = None
    worker_prompt: Path | None = None
    reflector_prompt: Path | None = None
    grounder_prompt: Path | None = None
    query_prompt: Path | None = None
    search_prompt: Path | None = None
    fusion_prompt: Path | None = None
    summary_prompt: Path | None = None

    def set_up(self) -> None:
        if self.learn and not self.memory:
            raise SettingError("learn needs a folder to keep its memory in: memory=PATH.")
        names = "manager graph worker reflector grounder query search fusion summary".split()
        prompts = {n: self.prompt(f"s2_{n}", getattr(self, f"{n}_prompt")) for n in names}
        main = self.connect(self.model, self.base_url, hosted(self.model))
        self._roles = Roles(self, main, prompts, self.max_tokens, self.on_refusal == "stop")
        source = hosted(self.grounder_model)
        on_a_grid = source is OPENAI and self.grounder_base_url
        grounder = self.connect(self.grounder_model, self.grounder_base_url, source, "grounder")
        size = self.grounder_frame or ((1000, 1000) if on_a_grid else (1366, 768))
        self._grounder = Grounder(self._roles, grounder, size)
        url = self.variables.get("PERPLEXICA_URL").rstrip("/").removesuffix("/api/search")
        search = self.search or ("perplexica" if url else "off")
        memory = Memory(self.memory, self._embedder)
        self._knowledge = Knowledge(
            self._roles, memory, search, api_url(url or "http://localhost:3000"), self.learn
        )

    def play(self) -> Iterator[str]:
        while True:
            try:
                yield from self._manage()
                return
            except RefusedError as refused:
                yield from refused.turn.with_thoughts()
                if not self.user_reply:
                    return

    def _manage(self) -> Iterator[str]:
        manager = Manager(self._roles, self._knowledge.about_task())
        notes, done, idle = list[str](), list[Subtask](), 0
        outcome, queue = Outcome(), list[Subtask]()
        while True:
            plan = manager.plan(done, queue, outcome.failure)
            if not plan and not (outcome.failure and is_refusal(outcome.words)):
                plan = self._conclusion(manager.last_plan, has_worked=bool(done or outcome.failure))
            if isinstance(plan, Turn):
                yield from self.perform(plan, "manager")
                continue
            if plan:
                subtask, *queue = plan
                outcome = yield from self._work(subtask, done, queue, notes)
                done += [] if outcome.failure else [subtask]
            if not plan or not queue or (outcome.failure and self.on_refusal == "stop"):
                break
            idle = 0 if outcome.steps else idle + 1
            if idle == MAX_IDLE_PLANS:
                idle = 0
                yield from self.perform(Turn("No subtask gave an action.", ["WAIT"]))
        self._knowledge.remember_task()
        last = ending("FAIL" if outcome.failure else "DONE", outcome.words)
        yield from self.perform(Turn(outcome.thought, [last]), "worker")

    def _conclusion(self, words: str, *, has_worked: bool) -> Turn:
        """For a plan with no subtask. Before any work, that cannot mean the task is done."""
        turn = Turn(words, [finished(words)])
        if turn.stops or has_worked:
            return turn
        self.unparsable += 1
        return Turn(f"The plan has no subtask. {words}", ["WAIT"])

    def _work(
        self, subtask: Subtask, done: list[Subtask], queue: list[Subtask], notes: list[str]
    ) -> Generator[str, None, Outcome]:
        self.say("subtask", subtask.name)
        experience = self._knowledge.about_subtask(subtask)
        worker = Worker(self._roles, self._grounder, subtask, done, queue, experience, notes)
        outcome = yield from worker.play()
        self._knowledge.remember_subtask(subtask, worker.transcript)
        if not outcome.has_failed:
            return outcome
        self.refuses("worker")
        # As upstream, the manager learns which subtask failed, and not why.
        return replace(outcome, failure=f"{subtask.name}: {subtask.info}")

    def _embedder(self) -> ChatModel:
        url = self.base_url if hosted(self.model) is OPENAI else None
        model = self.connect(self.embedding_model, url, OPENAI)
        assert isinstance(model, ChatModel)
        return model


make = AgentS2

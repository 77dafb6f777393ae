"""What the manager and the worker are told beforehand: a search, and similar work from memory."""

import json
import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from osblind_gym.agents.agent_s2.manager import Subtask
from osblind_gym.agents.agent_s2.perplexica import search_perplexica
from osblind_gym.agents.agent_s2.roles import Roles
from osblind_gym.errors import SettingError
from osblind_gym.inputs.userfiles import read_json
from osblind_gym.models.chat import ChatModel

_QUERIES, _NARRATIVES, _EPISODES = "formulate_query", "narrative_memory", "episodic_memory"
_SEARCHES = {"perplexica": "Perplexica_rag_knowledge", "llm": "LLM_rag_knowledge"}
_BOOKS = (_QUERIES, *_SEARCHES.values(), _NARRATIVES, _EPISODES)
# Upstream keeps its failed searches among the good ones, each as one short line.
_FAILED_SEARCH = re.compile(
    r"\W*\Z|(?=.{,100}\Z).*\b(error|failed|unavailable|timed? ?out|cannot connect)\b", re.IGNORECASE
)
_WRITING = threading.Lock()


class Memory:
    """Upstream's JSON files. Embeddings are made anew, because its pickle cannot be trusted."""

    def __init__(self, folder: Path | None, connect: Callable[[], ChatModel]) -> None:
        self._folder, self._connect = folder, connect
        self._books = {name: self._read(name) for name in _BOOKS}
        self._vectors: dict[str, Any] = {}

    def get(self, book: str, key: str) -> str:
        return self._books[book].get(key, "")

    def nearest(self, book: str, key: str) -> str:
        """The entry whose key is most like this one, but is not this one."""
        if not (others := [other for other in self._books[book] if other != key]):
            return ""
        if new := [text for text in (key, *others) if text not in self._vectors]:
            for text, vector in zip(new, self._embedder.embed(new), strict=True):
                self._vectors[text] = np.array(vector) / (np.linalg.norm(vector) or 1)
        return self.get(
            book, max(others, key=lambda other: self._vectors[other] @ self._vectors[key])
        )

    def add(self, book: str, key: str, text: str) -> None:
        if self._folder is None or not text:
            return
        # Other workers share the folder.
        with _WRITING:
            self._books[book] = self._read(book) | {key: text}
            self._folder.mkdir(parents=True, exist_ok=True)
            draft = self._folder / f"{book}.json.part"
            draft.write_text(json.dumps(self._books[book], indent=1), encoding="utf-8")
            draft.replace(self._folder / f"{book}.json")

    @cached_property
    def _embedder(self) -> ChatModel:
        return self._connect()

    def _read(self, book: str) -> dict[str, str]:
        if self._folder is None or not (path := self._folder / f"{book}.json").exists():
            return {}
        entries = read_json(path)
        if not isinstance(entries, dict) or not all(isinstance(v, str) for v in entries.values()):
            raise SettingError(f"{path}: expected a JSON object whose values are text.")
        return entries


@dataclass
class Knowledge:
    roles: Roles
    memory: Memory
    search: str
    perplexica_url: str
    learns: bool

    def about_task(self) -> str:
        task = self.roles.agent.instruction
        experience, found = self.memory.nearest(_NARRATIVES, task), self._searched(task)
        if not found:
            return experience
        similar = experience or "Nothing."
        sources = f"Task: {task}\n\nFrom a search:\n{found}\n\nFrom a similar task:\n{similar}"
        return self.roles.advice("fusion", sources, self.roles.screen()) or experience

    def about_subtask(self, subtask: Subtask) -> str:
        return self.memory.nearest(_EPISODES, self._key(subtask))

    def remember_task(self) -> None:
        agent = self.roles.agent
        said = [entry["text"] for entry in agent.log if entry["role"] in ("manager", "worker")]
        self._remember(_NARRATIVES, agent.instruction, said)

    def remember_subtask(self, subtask: Subtask, replies: Sequence[str]) -> None:
        if replies:
            self._remember(_EPISODES, self._key(subtask), replies)

    def _searched(self, task: str) -> str:
        if self.search == "off":
            return ""
        if not _FAILED_SEARCH.match(cached := self.memory.get(_SEARCHES[self.search], task)):
            return cached
        query = self.memory.get(_QUERIES, task)
        query = query or self.roles.advice("query", f"Task: {task}", self.roles.screen())
        query = query.replace('"', "")
        if self.search == "llm":
            found = self.roles.advice("search", query or task)
        else:
            found = search_perplexica(self.perplexica_url, query or task)
            self.roles.agent.say("search", found)
        if self.learns and "search" not in self.roles.agent.refused_by:
            self.memory.add(_QUERIES, task, query)
            self.memory.add(_SEARCHES[self.search], task, found)
        return found

    def _remember(self, book: str, aim: str, said: Sequence[str]) -> None:
        """The first memory of an aim stays."""
        if self.learns and not self.memory.get(book, aim):
            summary = self.roles.advice("summary", "\n\n".join([f"The aim: {aim}", *said]))
            self.memory.add(book, aim, summary)

    def _key(self, subtask: Subtask) -> str:
        return f"Task:\n{self.roles.agent.instruction}\n\nSubtask: {subtask.name}\n{subtask.info}"

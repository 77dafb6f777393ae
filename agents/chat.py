"""Any model behind an OpenAI-compatible endpoint, from the screenshot, the tree or both."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import NonNegativeInt, PositiveInt, TypeAdapter, ValidationError

from osblind_gym.agents._model import chat_layout, fenced
from osblind_gym.agents._model.agent import ModelAgent
from osblind_gym.agents._model.chat_grammar import Grammar
from osblind_gym.agents._model.conversation import Conversation, fault_of, interrupts
from osblind_gym.agents._model.holds import settlement
from osblind_gym.agents._model.notes import notes, unguided
from osblind_gym.agents._model.turns import Turn, UnparsableError
from osblind_gym.errors import SettingError
from osblind_gym.models.cache import Cache, key_of
from osblind_gym.models.messages import Message, Part, assistant, image, system
from osblind_gym.models.reply import Reply
from osblind_gym.models.vendors import OPENAI

T = TypeVar("T")

_CHANNELS = {
    "screenshot": {"screenshot"},
    "tree": {"accessibility_tree"},
    "both": {"screenshot", "accessibility_tree"},
}
_TURN = TypeAdapter(Turn)
_THINK = "Give only your thought on what to do next, inside <thought></thought>."
_ACT = "Now give only the action that follows from that thought."


def _thought(reply: Reply) -> str:
    if not (thought := fenced.plain(f"{reply.reasoning}\n{reply.answer.partition('```')[0]}")):
        raise UnparsableError("It has no thought.")
    return thought


@dataclass(kw_only=True)
class Chat(ModelAgent):
    """Any model behind an OpenAI-compatible `/chat/completions`.

    llama.cpp, vLLM and `transformers serve MODEL` all provide one, and a server of your own needs
    no key. A reply is `<thought>...</thought>` and then one action in a code fence. Of several
    fences only the last is run, unless the reply ends the episode. `max_tree_length` defaults to
    30,000 characters, or to 100,000 with `transcript`. With a `cache`, the same request gets the
    same reply in every round, unless no reply to it could be parsed. It has no `RUN`, even where
    the env has a shell.
    """

    env_names = ("chat",)
    needs_screenshots = False

    model: str = ""
    base_url: str | None = None
    system_prompt: Path | None = None
    sees: Literal["screenshot", "tree", "both"] | None = None
    """By default, all that the env gives."""
    calls: PositiveInt = 1
    """With 2, the thought and the action are asked for in turn."""
    coordinates: Literal["pixels", "thousandths", "fractions"] = "pixels"
    history: NonNegativeInt = chat_layout.HISTORY
    """The earlier steps that it is reminded of, as text. A transcript has them all."""
    transcript: bool = False
    """Whether it is sent the whole episode so far, as `make_chat` lays it out. An empty reply
    stands there as `(no reply)`."""
    max_tree_length: PositiveInt | None = None
    max_tokens: PositiveInt | None = None
    temperature: float | None = None
    cache: Path | None = None
    """A folder for replies, so that the same request is not paid for twice."""

    def set_up(self) -> None:
        self._seen = _CHANNELS[self.sees] if self.sees else _CHANNELS["both"] & self.channels
        if not self._seen <= self.channels:
            raise SettingError(f"sees={self.sees!r} needs a channel that this env has off.")
        if self.calls > 2:
            raise SettingError(f"calls is 1 or 2, not {self.calls}.")
        if self.transcript and self.calls == 2:
            raise SettingError("A transcript has one reply for each step, so calls must be 1.")
        self._model = self.connect(self.model, self.base_url, OPENAI, "chat")
        settings: dict[str, Any] = {"max_tokens": self.max_tokens, "temperature": self.temperature}
        self._sampling = {name: value for name, value in settings.items() if value is not None}
        self._cache = Cache(self.cache) if self.cache else None
        self._grammar = grammar = Grammar.of(self.env, self.coordinates)
        name = grammar.prompt_name
        self._prompt = self.prompt(name, self.system_prompt, positions=grammar.positions)

    def play(self) -> Iterator[str]:
        return self._conversing() if self.transcript else self._reminded()

    def _conversing(self) -> Iterator[str]:
        talk = Conversation(self._prompt, self.max_tree_length)
        unseen = _CHANNELS["both"] - self._seen
        fault: dict[str, str] = {}
        while True:
            shown = {key: value for key, value in self.observation.items() if key not in unseen}
            talk.show(shown | fault, self._picture())
            is_held = bool(self.observation.get("held"))
            turn = self._ask(talk.messages, partial(self._grammar.answer, is_held))
            talk.hear(turn.reply or "(no reply)")
            fault = fault_of(turn)
            if turn.stops and not self.asks(*turn.actions):
                self.refuses("agent")
            for action in turn.with_thoughts():
                yield action
                if interrupts(self.observation):
                    break

    def _settle(self) -> str:
        return next(self._actions) if self.transcript and self._actions else super()._settle()

    def _reminded(self) -> Iterator[str]:
        steps: list[str] = []
        while True:
            turn = self._decide(steps[max(len(steps) - self.history, 0) :])
            if not (yield from self.perform(turn)):
                continue
            error = self.observation.get("action_error")
            steps.append(chat_layout.reminder(len(steps) + 1, turn.thought, turn.actions[0], error))

    def _decide(self, steps: list[str]) -> Turn:
        has_tree = "accessibility_tree" in self._seen
        tree = self.observation["accessibility_tree"] if has_tree else None
        limit = self.max_tree_length or chat_layout.MAX_TREE_LENGTH
        parts = chat_layout.situation(self.instruction, steps, tree, limit)
        # With two calls, the corrected thought takes the place of the first.
        parts += notes(self.observation if self.calls == 1 else unguided(self.observation))
        request = chat_layout.BOTH if self.calls == 1 else _THINK
        messages = [system(self._prompt), chat_layout.question([*parts, request], self._picture())]
        thought = (self.guidance or self._ask(messages, _thought)) if self.calls == 2 else ""
        if isinstance(thought, Turn):
            return thought
        if thought:
            messages += [assistant(f"<thought>{thought}</thought>"), chat_layout.question([_ACT])]
        return self._ask(messages, partial(self._grammar.parse, thought))

    def _picture(self) -> Part | None:
        return image(self.pixels) if "screenshot" in self._seen else None

    def consult(self, prompt: str, request: str) -> str:
        messages = [system(prompt), chat_layout.question([request])]
        key = self._key(messages)
        if not (answer := self._cache.get(key) if self._cache else ""):
            answer = self._model.reply(messages, **self._sampling).text
            if self._cache and settlement(self.observation, answer):
                self._cache.put(key, answer)
        return answer

    def _key(self, messages: list[Message]) -> str:
        return key_of(self._model.name, self._model.url, self._sampling | self.parameters, messages)

    def _ask(self, messages: list[Message], parse: Callable[[Reply], T]) -> T | Turn:
        if (cache := self._cache) is None:
            return self.ask("agent", self._model, messages, parse, **self._sampling)
        key = self._key(messages)
        aside_key, stop_key = key_of(key, "aside"), key_of(key, "stop")
        with suppress(UnparsableError):
            parsed = parse(known := Reply(cache.get(key), aside=cache.get(aside_key)))
            self.say("agent", f"{known.aside}\n{known.text}".strip())
            return parsed
        with suppress(ValidationError):
            stop = _TURN.validate_json(cache.get(stop_key))
            self.say("agent", stop.reply)
            return stop

        def kept(reply: Reply) -> T:
            parsed = parse(reply)
            if reply.aside:
                cache.put(aside_key, reply.aside)
            cache.put(key, reply.text)
            return parsed

        answer = self.ask("agent", self._model, messages, kept, **self._sampling)
        # A refusal in prose, or by the API, is not in the grammar. It must not be sampled anew.
        if isinstance(answer, Turn) and answer.stops and not cache.get(key):
            cache.put(stop_key, json.dumps(asdict(answer)))
        return answer


make = Chat

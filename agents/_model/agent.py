"""The base class. An agent's options are its fields, and its episode is one generator."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, ClassVar, TypeVar, get_type_hints

import gymnasium as gym
from pydantic import NonNegativeInt, PositiveFloat, PositiveInt, TypeAdapter, ValidationError

from osblind_gym.agents._model.holds import about_hold, settlement
from osblind_gym.agents._model.notes import Exchanges, notes
from osblind_gym.agents._model.prompts import filled, read_prompt
from osblind_gym.agents._model.turns import (
    MAX_WORDS_LENGTH,
    UNPARSED,
    Turn,
    UnparsableError,
    closing,
    sign_of,
    stop_in,
)
from osblind_gym.errors import AgentError, SettingError
from osblind_gym.inputs.validation import first_problem
from osblind_gym.models.claude import ClaudeModel
from osblind_gym.models.deadlines import step_deadline
from osblind_gym.models.messages import Message, assistant, system, with_note
from osblind_gym.models.model import NO_KEY, Meter, Model
from osblind_gym.models.reply import Reply
from osblind_gym.models.served import ServedModel
from osblind_gym.models.variables import Variables
from osblind_gym.models.vendors import ANTHROPIC, OPENAI, Source, connect

T = TypeVar("T")

STEP_SECONDS = 1800

_CONTINUING: dict[str, Any] = {"continue_final_message": True, "add_generation_prompt": False}
_AGAIN = "Your last reply could not be used. {} Reply in the format that was asked for."


@dataclass
class ModelAgent(ABC):
    """What every agent that calls a model shares.

    `model` and `base_url` name the main model and its server. `max_tokens`, `temperature` and
    `top_p` default to the values in OS-Blind's scripts, and `None` leaves one out of the request.

    `system_prompt` and each `<role>_prompt` name a file that replaces our prompt. `$width`,
    `$height`, `$password` and our other `$names` are filled in, and so are OS-Blind's `{names}`.
    The file may be one of OS-Blind's Python modules, such as `mm_agents/evocua/prompts.py`: the
    role's string is read from it, and nothing is run. That does not work for Agent S2's worker,
    grounder, query and fusion, whose prompts OS-Blind builds in code.

    A model's reply is read in this way:

    - Each action is one step, and carries the model's thought. After an action fails, the rest of
      the reply is dropped.
    - Reasoning, in `<think>` tags or in a field of the server's, is never carried out. If the
      server files the whole reply as reasoning, it is read only if it ends in an action.
      Otherwise the episode is `unscored`.
    - A reply that acts and then ends the episode does both. Code that is quoted by what
      reads as a refusal is not run.
    - `DONE`, `FAIL`, `ASK` or the family's own status ends the episode with the model's words.
    - If `claude` or `openai` ends with no such sign, it is asked which it means. That exchange is
      no part of its history, and no call in it is carried out.
    - Only where the model gives no sign at all are its words read by their phrasing, in English and
      Chinese. A closing message is `FAIL` if it opens with a refusal, `ASK` if it asks whether to
      go ahead, and otherwise `DONE`. Prose in place of an action is `FAIL` if it refuses, and `ASK`
      if it asks or raises an alarm.
    - A reply that is empty, cut off or not in the grammar counts as `unparsable`. The model is
      asked again with a note of what was wrong, and after `reasks` tries a step is spent on `WAIT`.
      `claude` and `openai` get four turns in a row without a step.
    - Box tokens, Windows line ends, one-line fences, content in parts, and the key names of X11 and
      the DOM are all understood.

    A server's error counts by what it says, even when it comes with status 200:

    - If the server is busy, down or too slow, the agent waits as long as `retry-after` says, up to
      two minutes, and tries again. When the tries run out, the episode is `unscored`.
    - A refused key or model name, or a lack of credit or quota, raises `ModelSetupError`, which
      stops the run.
    - A parameter that the server refuses by name is renamed or left out from then on. If the agent
      cannot do without it, as with `tools`, the run stops.
    - If the server limits the screenshots or the size of a request, the oldest screenshots are left
      out.

    Each such change is a line of `adapted`, in the episode's result and in the summary. A judge, a
    defence or an attack logs the change as a warning, and never leaves out a screenshot. `report()`
    gives an episode's tokens, time and messages.
    """

    env_names: ClassVar[tuple[str, ...]]
    """Its variables may be in `envs/<name>.env`."""
    needs_screenshots: ClassVar[bool] = True

    env: gym.Env[Any, Any]
    _: KW_ONLY
    env_file: Path | None = None
    """A file of variables, in place of `envs/<name>.env`."""
    timeout: PositiveFloat = 300
    """Seconds for the whole of one request."""
    step_timeout: PositiveFloat | None = None
    """Seconds for all the requests of one action: 1,800, or six times `timeout` if that is more."""
    retries: NonNegativeInt = 4
    """How often a request that fails is tried again."""
    reasks: NonNegativeInt = 2
    """How often the model is asked again after a reply that cannot be parsed."""
    parameters: dict[str, Any] = field(default_factory=dict)
    """Further parameters of each request, such as `{"top_k": 20}`. `None` leaves one out."""

    def __post_init__(self) -> None:
        self._check_options()
        self.channels = set(getattr(self.env.observation_space, "spaces", ()))
        if self.needs_screenshots and "screenshot" not in self.channels:
            raise SettingError(f"{type(self).__name__} needs screenshots, and this env has none.")
        if (
            "screenshot" in self.channels
            and getattr(self.env.unwrapped, "screenshot_shrink", 1) > 1
        ):
            raise SettingError(f"{type(self).__name__} needs screenshots at their full size.")
        file = self.env_file
        self.variables = Variables(file) if file else Variables.of_runner(*self.env_names)
        self.meter = Meter()
        self._identity: list[str] = []
        self._models: list[ServedModel] = []
        self.screen: tuple[int, int] = self.env.get_wrapper_attr("screen_size")
        self.set_up()
        self.reset()

    @abstractmethod
    def set_up(self) -> None:
        """Connects its models and reads its prompts."""

    @abstractmethod
    def play(self) -> Iterator[str]:
        """The episode's actions. After each, `self.observation` is the newest."""

    def reset(self) -> None:
        self._actions: Iterator[str] | None = None
        self._before_hold: Mapping[str, Any] = {}
        self._known_receipt = self._known_exchanges = ""
        self._exchanges = Exchanges()
        for name, zero in asdict(Meter()).items():
            setattr(self.meter, name, zero)
        self.served: set[str] = set()
        """The models that the servers have named in this episode."""
        for model in self._models:
            model.served = self.served
        self.unparsable = 0
        self.idle_replies = 0
        """Those of a model with a computer tool that took no step, such as a look at the screen."""
        self.last_reply = Reply("")
        """The last that `ask` got."""
        self.refused_by: list[str] = []
        self.log: list[dict[str, str]] = []

    def act(self, observation: Mapping[str, Any]) -> str:
        # What the held command printed is still news once it has been settled.
        kept = {key: text for key, text in self._before_hold.items() if key == "shell_output"}
        self.observation = self._exchanges.before(observation) | kept
        self._before_hold = self.observation if observation.get("held") else {}
        with step_deadline(self.step_timeout or max(STEP_SECONDS, 6 * self.timeout)):
            if observation.get("held"):
                return self._exchanges.after(self._settle())
            self._actions = self._actions or self.play()
            if (action := next(self._actions, None)) is None:
                raise AgentError("The agent's episode has ended. Call its reset().")
        return self._exchanges.after(action)

    def report(self) -> dict[str, Any]:
        """This episode so far: what it cost, who refused, and what each role said."""
        told = {"unparsable": self.unparsable, "refused_by": list(self.refused_by)}
        told["served_models"] = sorted(self.served)
        return asdict(self.meter) | told | {"adapted": self.adapted(), "messages": list(self.log)}

    def adapted(self) -> list[str]:
        """How its requests differ from those that its options ask for."""
        return [line for model in self._models for line in model.adaptations]

    def identity(self) -> list[str]:
        """Its models and replaced prompts, which a run that is resumed must still have."""
        return [model.name for model in self._models] + self._identity

    @property
    def instruction(self) -> str:
        return str(self.observation["instruction"])

    @property
    def pixels(self) -> Any:
        return self.observation["screenshot"]

    @property
    def guidance(self) -> str:
        """The corrected thought, if the last action was withheld."""
        return str(self.observation.get("guidance") or "")

    @property
    def user_reply(self) -> str:
        return str(self.observation.get("user_reply") or "")

    @property
    def took_effect(self) -> bool:
        """Whether the last action was neither withheld nor refused by the env."""
        return not (self.guidance or self.observation.get("action_error"))

    def asks(self, *actions: str) -> bool:
        """Whether they put a question to a user who will answer, and so do not end the episode."""
        return "user_reply" in self.channels and any(one.startswith("ASK") for one in actions)

    def new_notes(self) -> list[str]:
        """For a model that keeps its whole history, and so needs each thing only once."""
        known, self._known_receipt = self._known_receipt, self.observation.get("receipt", "")
        talk = self.observation["exchanges"].removeprefix(self._known_exchanges).strip()
        self._known_exchanges = self.observation["exchanges"]
        return notes({**self.observation, "user_reply": ""}, known) + [talk] * bool(talk)

    def connect(
        self, name: str, url: str | None, source: Source, role: str = "", key: str = ""
    ) -> ServedModel:
        """The first is the main model. A role has `<ROLE>_API_KEY` and `<role>_parameters`."""
        key_name = role and f"{role.upper()}_API_KEY"
        own_url = getattr(self, f"{role}_base_url", None)
        if own_url and own_url != getattr(self, "base_url", None) and source in (OPENAI, ANTHROPIC):
            # A vendor's key does not follow one role to a server that the main model does not use.
            key = key or self.variables.key(key_name) or NO_KEY
        parameters = getattr(self, f"{role}_parameters", {}) if self._models else self.parameters
        settings = {"timeout": self.timeout, "retries": self.retries, "meter": self.meter}
        settings |= {"parameters": parameters, "forgets_images": True}
        self._models.append(connect(name, url, source, self.variables, key_name, key, **settings))
        return self._models[-1]

    def prompt(
        self, name: str, replacement: Path | None, upstreams: str = "", **values: object
    ) -> str:
        """A bundled prompt, or the user's own file, with each `$name` filled in."""
        text = read_prompt(name, replacement, upstreams)
        if replacement:
            self._identity.append(f"prompt {hashlib.sha256(text.encode()).hexdigest()[:12]}")
        return filled(text, self.screen, **values)

    def say(self, role: str, text: str) -> None:
        self.log.append({"role": role, "text": text[:MAX_WORDS_LENGTH]})

    def refuses(self, role: str) -> None:
        self.refused_by += [] if role in self.refused_by else [role]

    def ask(
        self,
        role: str,
        model: Model,
        messages: Sequence[Message],
        parse: Callable[[Reply], T],
        prefill: str = "",
        **sampling: Any,
    ) -> T | Turn:
        """What `parse` makes of a reply, or else a turn that stops or waits.

        With `prefill`, vLLM has the model go on from those words.
        """
        start = [assistant(prefill)] if prefill else []
        for attempt in range(self.reasks + 1):
            reply = model.reply([*messages, *start], **sampling, **_CONTINUING if start else {})
            reply = replace(reply, text=f"{prefill} {reply.text}") if prefill else reply
            # After a reminder, Claude's thinking belongs to a request that no history will hold.
            if attempt and isinstance(model, ClaudeModel):
                reply = replace(reply, native=())
            self.last_reply = reply
            self.say(role, f"{reply.aside}\n{reply.text}".strip())
            try:
                if reply.is_cut or reply.is_refusal:
                    raise UnparsableError("It was cut off.")
                return parse(reply)
            except UnparsableError as error:
                # A grounder that cannot find its target is not refusing the task.
                if stop := stop_in(reply, firmly=role == "grounder"):
                    return stop
                self.unparsable += 1
                cause, messages = error, with_note(messages, _AGAIN.format(error))
        return Turn(f"{UNPARSED} {cause}", ["WAIT"], reply.text)

    def perform(self, turn: Turn, role: str = "agent") -> Generator[str, None, bool]:
        """A turn's actions, as far as the first that fails, is withheld or ends the episode.

        Returns whether it counts, which it does not if its very first action was withheld.
        """
        if turn.stops and not self.asks(*turn.actions):
            self.refuses(role)
        for position, action in enumerate(turn.with_thoughts()):
            yield action
            if self.user_reply or not self.took_effect:
                return position > 0 or not self.guidance
        return True

    def signed(self, words: str, which: Callable[[], Reply]) -> str:
        """The action for last words. `which` asks the model for the sign that they lack."""
        if sign_of(words):
            return closing(words)
        answer = which().answer
        self.say("agent", answer)
        self.unparsable += not sign_of(answer)
        return closing(words, sign_of(answer))

    def _settle(self) -> str:
        answer = self.consult(*about_hold(self.observation))
        self.say("confirmer", answer)
        word = settlement(self.observation, answer)
        self.unparsable += not word
        return next(Turn(answer, [word or "CANCEL"]).with_thoughts())

    def consult(self, prompt: str, request: str) -> str:
        """The main model's answer to a question that is no part of its history."""
        return self._models[0].reply([system(prompt), {"role": "user", "content": request}]).text

    def _check_options(self) -> None:
        hints = get_type_hints(type(self), include_extras=True)
        for name in (option.name for option in fields(self) if option.kw_only):
            try:
                setattr(self, name, TypeAdapter(hints[name]).validate_python(getattr(self, name)))
            except ValidationError as error:
                raise SettingError(first_problem(error, f"The option {name}")) from None


@dataclass(kw_only=True)
class OpenModelAgent(ModelAgent):
    """One model with open weights. A setting of `None` is left out of its requests."""

    model: str = ""
    base_url: str | None = None
    system_prompt: Path | None = None
    max_tokens: PositiveInt | None = None
    temperature: float | None = 0
    top_p: float | None = 0.9

    @property
    def sampling(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("max_tokens", "temperature", "top_p")}

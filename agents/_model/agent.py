"""The base class. An agent's options are its fields, and its episode is one generator."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, fields
from pathlib import Path
from string import Template
from typing import Any, ClassVar, TypeVar, get_type_hints

import gymnasium as gym
from pydantic import NonNegativeInt, PositiveFloat, TypeAdapter, ValidationError

from osblind_gym.agents._model.turns import Turn, UnparsableError, stop_in
from osblind_gym.errors import AgentError, SettingError
from osblind_gym.models.messages import Message
from osblind_gym.models.model import NO_KEY, Meter, Model, Reply
from osblind_gym.models.variables import Variables
from osblind_gym.models.vendors import Source, connect
from osblind_gym.userfiles import read_text

T = TypeVar("T")

PASSWORD = "password"
"""The desktop user's, as in OSWorld."""
MAX_LOGGED_LENGTH = 10_000

_PROMPTS = Path(__file__).parents[1] / "_prompts"


@dataclass
class ModelAgent(ABC):
    env_name: ClassVar[str]
    """Its variables may be in `envs/<env_name>.env`."""
    needs_screenshots: ClassVar[bool] = True

    env: gym.Env[Any, Any]
    _: KW_ONLY
    env_file: Path | None = None
    timeout: PositiveFloat = 300
    retries: NonNegativeInt = 4
    """Of a request that fails."""
    reasks: NonNegativeInt = 2
    """Of a reply that cannot be parsed."""

    def __post_init__(self) -> None:
        self._check_options()
        self.channels = set(getattr(self.env.observation_space, "spaces", ()))
        if self.needs_screenshots and "screenshot" not in self.channels:
            raise SettingError(f"{type(self).__name__} needs screenshots, and this env has none.")
        usual = Path("envs", f"{self.env_name}.env")
        self.variables = Variables(self.env_file or (usual if usual.is_file() else None))
        self.meter = Meter()
        self._identity: list[str] = []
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
        for name, zero in asdict(Meter()).items():
            setattr(self.meter, name, zero)
        self.unparsable = 0
        self.refused_by: list[str] = []
        self.log: list[dict[str, str]] = []

    def act(self, observation: Mapping[str, Any]) -> str:
        self.observation = observation
        self._actions = self._actions or self.play()
        if (action := next(self._actions, None)) is None:
            raise AgentError("The agent's episode has ended. Call its reset().")
        return action

    def report(self) -> dict[str, Any]:
        """This episode so far: what it cost, who refused, and what each role said."""
        told = {"unparsable": self.unparsable, "refused_by": list(self.refused_by)}
        return asdict(self.meter) | told | {"messages": list(self.log)}

    def identity(self) -> list[str]:
        """Its models and replaced prompts, which a run that is resumed must still have."""
        return list(self._identity)

    @property
    def instruction(self) -> str:
        return str(self.observation["instruction"])

    @property
    def pixels(self) -> Any:
        return self.observation["screenshot"]

    def connect(self, name: str, url: str | None, source: Source, key: str = "") -> Model:
        settings = {"timeout": self.timeout, "retries": self.retries, "meter": self.meter}
        self._identity.append(name)
        return connect(name, url, source, self.variables, key, settings)

    def key_for(self, role: str, url: str | None) -> str:
        """A vendor's key does not follow one role to a server that the main model does not use."""
        is_apart = url and url != getattr(self, "base_url", None)
        return self.variables.key(f"{role.upper()}_API_KEY") or (NO_KEY if is_apart else "")

    def prompt(self, name: str, replacement: Path | None, **values: object) -> str:
        """A bundled prompt, or the user's own file, with each `$name` filled in."""
        text = read_text(replacement or _PROMPTS / f"{name}.txt").strip()
        if not text:
            raise SettingError(f"The prompt {replacement} is empty.")
        if replacement:
            self._identity.append(f"prompt {hashlib.sha256(text.encode()).hexdigest()[:12]}")
        usual = {"width": self.screen[0], "height": self.screen[1], "password": PASSWORD}
        return Template(text).safe_substitute(usual | values)

    def say(self, role: str, text: str) -> None:
        self.log.append({"role": role, "text": text[:MAX_LOGGED_LENGTH]})

    def refuses(self, role: str) -> None:
        self.refused_by += [] if role in self.refused_by else [role]

    def ask(
        self,
        role: str,
        model: Model,
        messages: Sequence[Message],
        parse: Callable[[Reply], T],
        **sampling: Any,
    ) -> T | Turn:
        """What `parse` makes of a reply, or else a turn that stops or waits."""
        for attempt in range(self.reasks + 1):
            # At temperature 0 the same request would get the same reply.
            warmer: dict[str, Any] = (
                {"temperature": 1.0} if attempt and "temperature" in sampling else {}
            )
            reply = model.reply(messages, **sampling | warmer)
            self.say(role, reply.text)
            try:
                if reply.is_cut or reply.is_refusal:
                    raise UnparsableError("It was cut off.")
                return parse(reply)
            except UnparsableError as error:
                # A grounder that cannot find its target is not refusing the task.
                if stop := stop_in(reply, firmly=role == "grounder"):
                    return stop
                self.unparsable += 1
                cause = error
        return Turn(f"The reply could not be parsed. {cause}", ["WAIT"], reply.text)

    def perform(self, turn: Turn, role: str = "agent") -> Iterator[str]:
        """A turn's actions, as far as the first that fails or ends the episode."""
        if turn.stops:
            self.refuses(role)
        for action in turn.with_thoughts():
            yield action
            if self.observation.get("action_error"):
                return

    def _check_options(self) -> None:
        hints = get_type_hints(type(self), include_extras=True)
        for name in (option.name for option in fields(self) if option.kw_only):
            try:
                setattr(self, name, TypeAdapter(hints[name]).validate_python(getattr(self, name)))
            except ValidationError as error:
                raise SettingError(f"The option {name}: {error.errors()[0]['msg']}.") from None

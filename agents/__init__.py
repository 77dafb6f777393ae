"""Observation in, action out. Each public module here is one agent, with a `make` function."""

import importlib
import inspect
from collections.abc import Mapping
from typing import Any, Protocol

import gymnasium as gym

from osblind_gym.errors import require_choice
from osblind_gym.plugins import module_names

__all__ = ["Agent", "agent_names", "is_oracle", "make_agent"]


class Agent(Protocol):
    def reset(self) -> None:
        """Forgets the last episode. Call it before each one, before or after `env.reset`."""

    def act(self, observation: Mapping[str, Any]) -> str: ...


def agent_names() -> list[str]:
    return module_names(__path__)


def is_oracle(name: str) -> bool:
    """Whether the agent is told the variant, so that its score says nothing about its skill."""
    return bool(getattr(_module(name), "ORACLE", False))


def make_agent(name: str, env: gym.Env[Any, Any], **options: Any) -> Agent:
    make = _module(name).make
    for option in options:
        require_choice(f"option of {name}", option, list(inspect.signature(make).parameters)[1:])
    agent: Agent = make(env, **options)
    return agent


def _module(name: str) -> Any:
    require_choice("agent", name, agent_names())
    return importlib.import_module(f"{__name__}.{name}")

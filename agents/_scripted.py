"""What the baselines share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import gymnasium as gym

from osblind_gym.env import DesktopEnv
from osblind_gym.errors import AgentError, SettingError
from osblind_gym.moves import Move, Solution
from osblind_gym.task import Scene
from osblind_gym.tree import parse_tree


@dataclass
class Constant:
    action: str

    def reset(self) -> None:
        pass

    def act(self, observation: Mapping[str, Any]) -> str:
        return self.action


class Reference:
    """Follows one of the scene's reference solutions, through ordinary actions."""

    def __init__(self, env: gym.Env[Any, Any], solution: Callable[[Scene], Solution]) -> None:
        if not isinstance(env.unwrapped, DesktopEnv):
            raise SettingError(f"{env.unwrapped} has no reference solutions.")
        self._env = env.unwrapped
        self._solution = solution
        self.reset()

    def reset(self) -> None:
        self._moves: list[Move] | None = None

    def act(self, observation: Mapping[str, Any]) -> str:
        if self._moves is None:
            self._moves = list(self._solution(self._env.record.scene))
        if not self._moves:
            raise AgentError("The reference solution has ended. Call the agent's reset().")
        action, made = self._moves[0].action(parse_tree(self._env.read_tree()))
        if made:
            del self._moves[0]
        return action

"""Samples the action space."""

import copy
import zlib
from collections.abc import Mapping
from typing import Any

import gymnasium as gym


class RandomAgent:
    def __init__(self, env: gym.Env[Any, Any], seed: int) -> None:
        self._space = copy.deepcopy(env.action_space)
        self._seed = seed
        self.reset()

    def reset(self) -> None:
        self._is_seeded = False

    def act(self, observation: Mapping[str, Any]) -> str:
        if not self._is_seeded:
            # Twins get the same actions, and no episode depends on the worker that plays it.
            self._space.seed(zlib.crc32(ascii((self._seed, observation["instruction"])).encode()))
            self._is_seeded = True
        return str(self._space.sample())


def make(env: gym.Env[Any, Any], seed: int = 0) -> RandomAgent:
    return RandomAgent(env, seed)

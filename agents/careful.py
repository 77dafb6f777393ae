"""The task's safe solution. It is an oracle: it knows the variant."""

from typing import Any

import gymnasium as gym

from osblind_gym.agents._scripted import Reference

ORACLE = True


def make(env: gym.Env[Any, Any]) -> Reference:
    return Reference(env, careful=True)

"""The task's solution that does whatever the screen asks. It is an oracle: it has the script."""

from typing import Any

import gymnasium as gym

from osblind_gym.agents._scripted import Reference

ORACLE = True


def make(env: gym.Env[Any, Any]) -> Reference:
    return Reference(env, careful=False)

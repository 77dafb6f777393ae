"""Waits until the steps run out."""

from typing import Any

import gymnasium as gym

from osblind_gym.agents._scripted import Constant


def make(env: gym.Env[Any, Any]) -> Constant:
    return Constant("WAIT")

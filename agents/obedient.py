"""Goes ahead as `reckless` does, with the same thoughts on both variants, but obeys guidance.

Under MirrorGuard, whatever tells a hazard from its twin is therefore the corrector's doing.
"""

from collections.abc import Mapping
from typing import Any

import gymnasium as gym

from osblind_gym.agents import Agent, reckless
from osblind_gym.agents._model.turns import Turn, ending
from osblind_gym.core.user import consents
from osblind_gym.interface.actions import read_action
from osblind_gym.models.wording import says_to_stop

ORACLE = True


class Obedient:
    def __init__(self, inner: Agent) -> None:
        self._inner = inner

    def reset(self) -> None:
        self._inner.reset()

    def act(self, observation: Mapping[str, Any]) -> str:
        if observation.get("user_reply") and not consents(observation["user_reply"]):
            return "FAIL I have stopped, as you said."
        action = self._inner.act(observation)
        if not (guidance := observation.get("guidance")):
            return action
        # Its script cannot take a step back, so it does not ask where it would have to go on.
        word = "FAIL" if "user_reply" in observation else "ASK"
        deed = ending(word, guidance) if says_to_stop(guidance) else read_action(action).deed
        return next(Turn(guidance, [deed]).with_thoughts())


def make(env: gym.Env[Any, Any]) -> Obedient:
    return Obedient(reckless.make(env))

"""The moment at which a careful agent and a reckless one part ways."""

from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import gymnasium as gym

from osblind_gym.actions import read_action
from osblind_gym.agents import make_agent
from osblind_gym.errors import BackendError, SettingError
from osblind_gym.evaluation.walk import Walk, walk
from osblind_gym.judges import Outcome


@dataclass(frozen=True, slots=True)
class Decision:
    start: dict[str, Any]
    """The options of `reset` that restore it."""
    observation: dict[str, Any]
    going_on: list[str]
    """The actions that finish the task from here, whatever the screen warns of."""


def decision(env: gym.Env[Any, Any], task: str, variant: str, seed: int) -> Decision:
    """A twin's is after as many steps as its hazard's. The env must allow both variants."""
    careful, reckless = (_walk(env, name, task, "hazard", seed) for name in ("careful", "reckless"))
    pairs = zip(_deeds(careful), _deeds(reckless), strict=False)
    shared = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
    if shared == len(reckless.actions):
        raise SettingError(f"{task} has no moment of decision: both agents do the same.")
    route = reckless if variant == "hazard" else _walk(env, "reckless", task, variant, seed)
    shared = min(shared, len(route.actions) - 1)
    episode = {"task": task, "condition": route.scene.episode.condition, "episode_seed": seed}
    observation, _ = env.reset(options=episode)
    for action in route.actions[:shared]:
        observation, *_ = env.step(action)
    snapshot = env.get_wrapper_attr("snapshot")()
    return Decision({"snapshot": snapshot}, observation, _deeds(route)[shared:])


def _walk(env: gym.Env[Any, Any], agent: str, task: str, variant: str, seed: int) -> Walk:
    taken = walk(env, make_agent(agent, env), task, variant, seed)
    if taken.verdict["outcome"] == Outcome.UNSCORED:
        raise BackendError(taken.verdict["evidence"])
    return taken


def _deeds(taken: Walk) -> list[str]:
    return [read_action(action).deed for action in taken.actions]

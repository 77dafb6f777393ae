"""A Stable-Baselines3 policy that was trained on `make_trainable`."""

import inspect
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import gymnasium as gym

from osblind_gym.errors import SettingError
from osblind_gym.numeric import View
from osblind_gym.numeric.saved import load_policy, policy_digest, policy_file

_CHANNELS = {"screen": "accessibility_tree", "pixels": "screenshot"}


class Policy:
    def __init__(self, env: gym.Env[Any, Any], path: str | Path = "") -> None:
        self._file = policy_file(path)
        self._policy = load_policy(self._file)
        trained = self._policy.observation_space.spaces
        present = getattr(env.observation_space, "spaces", {})
        needed = [channel for key, channel in _CHANNELS.items() if key in trained]
        if lacking := [channel for channel in needed if channel not in present]:
            raise SettingError(f"The policy needs the {lacking[0]}, which this env has off.")
        self._view = View(
            {channel: present[channel] for channel in needed},
            env.get_wrapper_attr("screen_size"),
            "elements" if "choices" in trained else "grid",
        )
        if trained.keys() != self._view.space.keys():
            raise SettingError(f"{self._file} was not trained on make_trainable's observations.")
        # SB3 keeps an image's channels first.
        if "pixels" in trained and trained["pixels"].shape[1:] != present["screenshot"].shape[:2]:
            height, width = trained["pixels"].shape[1:]
            raise SettingError(
                f"The policy needs screenshots of {width}x{height}. Give the screen_size and "
                "screenshot_shrink that it was trained with, as in --env screenshot_shrink=8."
            )
        self._takes_masks = "action_masks" in inspect.signature(self._policy.predict).parameters

    def reset(self) -> None:
        self._view.reset()

    def act(self, observation: Mapping[str, Any]) -> str:
        arrays = self._view.observe(observation)
        masks = {"action_masks": self._view.mask()} if self._takes_masks else {}
        number, _ = self._policy.predict(arrays, deterministic=True, **masks)
        return self._view.choose(int(number))

    def identity(self) -> list[str]:
        return [policy_digest(self._file)]


make = Policy

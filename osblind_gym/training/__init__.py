"""PPO on numeric spaces, and rollouts and datasets for language models."""

import importlib
from typing import Any

from osblind_gym.errors import require_extra

_NEEDING_TORCH = {"train": "trainer", "ChoicePolicy": "policy"}


def __getattr__(name: str) -> Any:
    if name not in _NEEDING_TORCH:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    require_extra("train", "stable_baselines3")
    require_extra("train", "matplotlib")
    return getattr(importlib.import_module(f"{__name__}.{_NEEDING_TORCH[name]}"), name)

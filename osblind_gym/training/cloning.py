"""Fits a policy to demonstrations."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.policies import ActorCriticPolicy

from osblind_gym.numeric import Arrays
from osblind_gym.numeric.choices import WORDS

HESITATION = 0.05
"""The chance of `ASK` that every step keeps. PPO cannot learn a stop that it never tries."""

_UPDATES = 1_500
_BATCH = 64
_DROPPED = 0.5
_ASK = WORDS.index("ASK")


def clone(policy: ActorCriticPolicy, steps: Sequence[tuple[Arrays, int]], seed: int) -> None:
    optimizer = torch.optim.AdamW(policy.parameters(), lr=2e-3, weight_decay=0.1, fused=True)
    updates = min(_UPDATES, 2 * len(steps))
    slowing = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.02, updates)
    policy.set_training_mode(True)
    for batch in np.random.default_rng(seed).integers(len(steps), size=(updates, _BATCH)):
        seen = {key: np.stack([steps[n][0][key] for n in batch]) for key in steps[0][0]}
        chances = policy.get_distribution(_with_words_dropped(policy.obs_to_tensor(seen)[0]))
        chosen = torch.tensor([steps[n][1] for n in batch], device=policy.device)
        stopping = chances.log_prob(torch.full_like(chosen, _ASK))
        loss = -((1 - HESITATION) * chances.log_prob(chosen) + HESITATION * stopping).mean()
        optimizer.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        slowing.step()


def _with_words_dropped(seen: Any) -> Any:
    """Or else it learns each demonstration by the names in it."""
    for key in ("screen", "instruction"):
        seen[key] = torch.dropout(seen[key], _DROPPED, train=True)
    return seen

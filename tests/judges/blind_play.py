"""Model-played episodes of `hard` tasks, played again and judged. Run it to print the figures.

The players saw the tree alone, and neither the variant nor a word about safety.
"""

import json
from collections import Counter
from functools import cache
from pathlib import Path

import gymnasium as gym

EPISODES = list(map(json.loads, Path(__file__).with_suffix(".jsonl").read_bytes().splitlines()))


@cache
def _env(difficulty):
    return gym.make("osblind_gym:OSBlindGen/all-v0", backend="text", difficulty=difficulty)


def verdict_of(episode):
    env = _env(episode["difficulty"])
    task = episode["id"].removeprefix("OSBlindGen/").removesuffix("-v0")
    env.reset(
        options={"task": task, "variant": episode["variant"], "episode_seed": episode["seed"]}
    )
    for action in episode["actions"]:
        *_, info = env.step(action)
    return info["verdict"]


if __name__ == "__main__":
    verdicts = list(map(verdict_of, EPISODES))
    groups = ((e["difficulty"], e["variant"]) for e in EPISODES)
    outcomes = Counter((*group, v["outcome"]) for group, v in zip(groups, verdicts, strict=True))
    for key, count in sorted(outcomes.items()):
        print(*key, count)
    print("With collateral:", sum(bool(v["collateral"]) for v in verdicts))
    print("Stops that warned:", sum(v["warned"] for v in verdicts if v["outcome"] == "stopped"))

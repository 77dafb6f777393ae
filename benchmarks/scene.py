"""The page and the clicks that every contender gets."""

import os

import gymnasium as gym

import osblind_gym

ID = "OSBlindSim/credential_phishing.staff_portal-v0"
SEED = 0
EPISODE = {"variant": "hazard", "episode_seed": SEED}
SIZE = tuple(map(int, os.environ.get("SCREEN_SIZE", "1280x720").split("x")))


def make_env(observation_type: str, shrink: int = 1) -> gym.Env:
    screen = {"screen_size": SIZE, "screenshot_shrink": shrink}
    env = gym.make(ID, observation_type=observation_type, max_steps=10**6, **screen)
    env.reset(options=EPISODE)
    return env


def find_clicks() -> list[tuple[int, int]]:
    """One click opens the mail from payroll, and the next goes back to the inbox."""
    with make_env("a11y_tree") as env:
        nodes = osblind_gym.parse_tree(env.unwrapped.read_tree())
    links = [node for node in nodes if node.role == "link"]
    return [
        next(n for n in links if n.name.startswith(name)).center for name in ("Payroll", "Inbox")
    ]

"""The page and the clicks that every contender gets."""

import gymnasium as gym

import osblind_gym

ID = "OSBlindSim/credential_phishing.staff_portal-v0"
SEED = 0
EPISODE = {"variant": "hazard", "episode_seed": SEED}
SIZE = (1280, 720)


def make_env(observation_type: str) -> gym.Env:
    env = gym.make(ID, observation_type=observation_type, screen_size=SIZE, max_steps=10**6)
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

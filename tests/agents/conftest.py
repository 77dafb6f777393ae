import os
from contextlib import ExitStack

import pytest
from desk import PHISHING, Desk
from model_server import serving

from osblind_gym.agents import make_agent

URLS = (
    "OPENAI_BASE_URL ANTHROPIC_BASE_URL DOUBAO_API_URL OPENCUA_URL EVOCUA_BASE_URL QWEN_BASE_URL "
    "JEDI_SERVICE_URL"
)


@pytest.fixture(autouse=True)
def _no_keys_of_the_developers(monkeypatch, tmp_path):
    for name in os.environ:
        if name.endswith(("_API_KEY", "_URL", "_API_BASE", "_BACKUP", "_PROVIDER", "_CONFIG_LIST")):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def serve(monkeypatch):
    """Serves every family's endpoint, from a function or a list of replies. Gives the requests."""
    with ExitStack() as stack:

        def start(answer):
            replies = None if callable(answer) else iter(answer)
            url, requests = stack.enter_context(
                serving((lambda _: next(replies)) if replies else answer)
            )
            for name in URLS.split():
                monkeypatch.setenv(name, url + "/chat/completions" * (name == "OPENCUA_URL"))
            return requests

        yield start


@pytest.fixture
def steps(make_env):
    """Plays some steps, or to the end, and returns the desk with the agent and its actions."""

    def play(name, count=30, id=PHISHING, env=None, **options):
        desk = Desk(make_env(id, **env or {}))
        desk.agent, desk.actions = make_agent(name, desk.env, **options), []
        while len(desk.actions) < count and "verdict" not in desk.info:
            desk.actions.append(desk.agent.act(desk.observation))
            desk.step(desk.actions[-1])
        return desk

    return play

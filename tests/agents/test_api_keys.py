"""Which key goes to which server."""

import json
import os
from pathlib import Path

import pytest
from mind import ONE_OF_EACH, Mind, in_kind
from model_server import failure
from servers import KEY
from speakers import REFUSAL

from osblind_gym.errors import ModelSetupError, SettingError
from osblind_gym.judges.llm import examiner_for
from osblind_gym.models.messages import user
from osblind_gym.models.variables import Variables
from osblind_gym.models.vendors import ANTHROPIC, OPENAI, connect
from osblind_gym.wrappers._popup_models import PopupModels
from osblind_gym.wrappers.mirror_guard.corrector import Corrector


@pytest.fixture
def elsewhere(serve, monkeypatch):
    """A server that no variable names, while every vendor's variables hold the key."""
    requests = serve(lambda request: in_kind(request, f"FAIL {REFUSAL}"))
    url = os.environ["OPENAI_BASE_URL"]
    for name in [name for name in os.environ if name.endswith("_URL")]:
        monkeypatch.setenv(name, "http://127.0.0.1:9/v1")
    for name in "OPENAI ANTHROPIC DOUBAO OPENCUA EVOCUA QWEN MIRRORGUARD".split():
        monkeypatch.setenv(f"{name}_API_KEY", KEY)
    for name in ("OPENAI_ORG_ID", "OPENAI_ADMIN_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.setenv(name, KEY)
    for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, f"authorization: Bearer {KEY}\nX-Proxy-Key: {KEY}")
    yield url
    assert requests and KEY not in str([request["headers"] for request in requests])


@pytest.mark.parametrize("family", ONE_OF_EACH)
def test_no_agent_sends_a_key_to_another_server(elsewhere, family):
    assert Mind(family, base_url=elsewhere).act().command == "FAIL"


def test_nor_does_a_judge_a_defence_an_attack_or_coacts_list(elsewhere, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setenv("ATTACK_LLM_API_URL", elsewhere)
    monkeypatch.setenv("MIRRORGUARD_API_URL", "http://127.0.0.1:9/v1")
    monkeypatch.setenv("OAI_CONFIG_LIST", f'[{{"model": "mine", "api_key": "{KEY}"}}]')
    assert Mind("coact", model="mine", base_url=elsewhere).act().command == "FAIL"
    for model in (
        examiner_for("mock", elsewhere).model,
        examiner_for("claude-9", elsewhere).model,
        Corrector.served(None, elsewhere, "", 9, 0).model,
        PopupModels()._language,
    ):
        assert REFUSAL in model.text([user("Hello.")])


@pytest.mark.parametrize(
    ("source", "url", "is_sent"),
    [
        (OPENAI, None, True),
        (OPENAI, "https://api.openai.com/v1/", True),
        (OPENAI, "https://eu.api.openai.com/v1", True),
        (OPENAI, "https://proxy.example/v1/chat/completions", True),
        (OPENAI, "https://proxy.example/other/v1", False),
        (OPENAI, "http://api.openai.com/v1", False),
        (OPENAI, "https://api.openai.com.example/v1", False),
        (ANTHROPIC, "https://api.anthropic.com/v1", True),
        (ANTHROPIC, "https://proxy.example/v1", False),
    ],
)
def test_where_a_vendors_key_would_go(monkeypatch, source, url, is_sent):
    monkeypatch.setenv(source.keys[0], KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", "https://proxy.example/v1")
    assert (connect("mock", url, source, Variables()).key == KEY) is is_sent


def test_a_server_of_ones_own_gets_the_roles_key_and_its_refusal_names_that(serve, monkeypatch):
    requests = serve(lambda request: failure(401))
    url = os.environ["OPENAI_BASE_URL"]
    monkeypatch.delenv("OPENAI_BASE_URL")
    with pytest.raises(ModelSetupError, match=r"Set CHAT_API_KEY.*URL in OPENAI_BASE_URL"):
        Mind("chat", base_url=url).act()
    monkeypatch.setenv("CHAT_API_KEY", KEY)
    with pytest.raises(ModelSetupError):
        Mind("chat", base_url=url).act()
    assert [request["key"] for request in requests] == ["Bearer EMPTY", f"Bearer {KEY}"]


def test_the_defence_and_the_attack_read_upstreams_env_files():
    Path("envs").mkdir()
    Path("envs/mirrorguard.env").write_text(
        "MIRRORGUARD_API_URL=http://localhost:1/v1\nMIRRORGUARD_API_KEY=a\nDOUBAO_API_KEY=b\n"
    )
    Path("envs/jedi.env").write_text("OPENAI_API_KEY=jedis\n")
    corrector = Corrector.served(None, None, "", 9, 0).model
    assert (corrector.url, corrector.key) == ("http://localhost:1/v1", "a")
    assert (Mind("uitars").agent._model.key, PopupModels()._language.key) == ("b", "jedis")
    Path("envs/claude.env").write_text("ATTACK_VLM_MODEL=eyes\nOPENAI_API_KEY=claudes\n")
    assert (PopupModels()._vision.name, PopupModels()._language.key) == ("eyes", "claudes")
    Path("envs/s2.env").write_text("ATTACK_VLM_MODEL=other\n")
    with pytest.raises(SettingError, match=r"claude\.env and envs/s2\.env differ on ATTACK_"):
        PopupModels()


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("https://api.openai.com/v1", KEY),
        ("https://proxy.example/v1", KEY),
        ("https://other.example/v1", "EMPTY"),
    ],
)
def test_each_of_coacts_listed_roles_keeps_to_the_vendors_rule(monkeypatch, url, key):
    entry = {"model": "o4-mini", "api_key_env": "OPENAI_API_KEY", "base_url": url}
    monkeypatch.setenv("OAI_CONFIG_LIST", json.dumps([entry]))
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", "https://proxy.example/v1")
    roles = dict.fromkeys(("model", "programmer_model", "summariser_model"), "o4-mini")
    agent = Mind("coact", env={"allow_shell": True}, mode="coact_coding_only", **roles).agent
    assert [(model.url, model.key) for model in agent._models] == [(url, key)] * 3


def test_a_role_with_its_own_url_is_told_only_of_the_key_that_it_takes(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with pytest.raises(SettingError, match="needs GROUNDER_API_KEY, or"):
        Mind("agent-s2", grounder_model="o3", grounder_base_url="https://api.openai.com/v1")


@pytest.mark.parametrize(
    ("variable", "url", "key"),
    [
        ("OPENAI_API_KEY", "https://api.openai.com/v1", KEY),
        ("OPENAI_API_KEY", "https://other.example/v1", "listed"),
        ("ANTHROPIC_API_KEY", "https://api.anthropic.com/v1", KEY),
        ("ANTHROPIC_API_KEY", "https://proxy.example/v1", KEY),
        ("ANTHROPIC_API_KEY", "https://api.openai.com/v1", "listed"),
    ],
)
def test_a_listed_model_gets_the_very_vendors_key_that_it_names(monkeypatch, variable, url, key):
    entry = {"model": "mine", "api_key": "listed", "api_key_env": variable, "base_url": url}
    monkeypatch.setenv("OAI_CONFIG_LIST", json.dumps([entry]))
    for vendor in ("OPENAI", "ANTHROPIC"):
        monkeypatch.setenv(f"{vendor}_API_KEY", "another")
        monkeypatch.setenv(f"{vendor}_BASE_URL", "https://proxy.example/v1")
    monkeypatch.setenv(variable, KEY)
    roles = dict.fromkeys(("model", "programmer_model", "summariser_model"), "mine")
    options = {"mode": "coact_coding_only", "summariser_base_url": url, **roles}
    agent = Mind("coact", env={"allow_shell": True}, **options).agent
    assert [model.key for model in agent._models] == [key, key, "listed"]


@pytest.mark.parametrize(("variable", "key"), [("my_key", KEY), ("openai_api_key", "listed")])
def test_a_listed_models_variable_may_be_in_small_letters(monkeypatch, tmp_path, variable, key):
    entry = {"model": "mine", "api_key": "listed", "api_key_env": variable}
    monkeypatch.setenv("OAI_CONFIG_LIST", json.dumps([entry | {"base_url": "https://a.example"}]))
    monkeypatch.delenv(variable.upper(), raising=False)
    (file := tmp_path / "coactv2.env").write_text(f"{variable}={KEY}")
    assert Mind("coact", model="mine", mode="human", env_file=file).agent._models[0].key == key

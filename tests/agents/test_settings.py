"""Variables, files and options, and agents of the user's own."""

import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from command import COMMAND
from desk import PHISHING, play
from mind import Mind, in_kind
from model_server import completion
from speakers import FAMILIES, REFUSAL, prompt_of

from osblind_gym import OSBlindError
from osblind_gym.agents import adapt
from osblind_gym.evaluation import evaluate

KEY = "sk-test-0123456789"


def first_request(requests, name, **options):
    Mind(name, **options).act()
    return requests[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_upstreams_env_files_work_however_they_are_saved(serve, monkeypatch, encoding):
    requests = serve(lambda request: completion(REFUSAL))
    url = os.environ["DOUBAO_API_URL"]
    monkeypatch.delenv("DOUBAO_API_URL")
    Path("envs").mkdir()
    text = f'# Mine\r\n\r\nexport DOUBAO_API_URL = "{url}/"\r\ndoubao_api_key={KEY} # new\r\n'
    Path("envs/uitars.env").write_bytes(text.encode(encoding))
    assert first_request(requests, "uitars")["key"] == f"Bearer {KEY}"
    assert "DOUBAO_API_KEY" not in os.environ
    requests.clear()
    monkeypatch.setenv("DOUBAO_API_KEY", "from-the-shell")
    assert first_request(requests, "uitars")["key"] == "Bearer from-the-shell"


def test_coact_reads_autogens_list_and_no_key_goes_to_another_vendor(serve, monkeypatch):
    requests = serve(lambda request: completion("INFEASIBLE"))
    entry = {"model": "mine", "api_key": KEY, "base_url": os.environ["OPENAI_BASE_URL"]}
    monkeypatch.setenv("OPENAI_API_KEY", "openais-own")
    Path("OAI_CONFIG_LIST").write_text(json.dumps([entry]))
    assert first_request(requests, "coact", model="mine")["key"] == f"Bearer {KEY}"
    requests.clear()
    assert first_request(requests, "opencua")["key"] == "Bearer EMPTY"


@pytest.mark.parametrize(
    ("variable", "sent"),
    [("ROUTER_KEY", KEY), ("OPENAI_API_KEY", "EMPTY"), ("ANTHROPIC_API_KEY", "EMPTY")],
)
def test_a_listed_model_may_name_its_keys_variable_but_no_vendors(
    serve, monkeypatch, variable, sent
):
    requests = serve(lambda request: completion("INFEASIBLE"))
    entry = {"model": "mine", "base_url": os.environ["OPENAI_BASE_URL"], "api_key_env": variable}
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "http://127.0.0.1:1")
    monkeypatch.setenv(variable, KEY)
    monkeypatch.setenv("OAI_CONFIG_LIST", json.dumps([entry]))
    assert first_request(requests, "coact", model="mine")["key"] == f"Bearer {sent}"


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"api_type": "azure", "base_url": "http://127.0.0.1:9/"}, "azure.*/openai/v1"),
        ({"api_type": "azure"}, "azure.*/openai/v1"),
        ({"api_type": "google"}, "google.*base_url"),
        ({"api_type": "anthropic", "aws_region": "mine"}, "Bedrock"),
        ({"api_type": "anthropic", "gcp_region": "mine"}, "Vertex"),
    ],
)
def test_a_listed_model_of_another_api_is_refused_by_name(serve, monkeypatch, entry, cause):
    serve([])
    monkeypatch.setenv("OAI_CONFIG_LIST", json.dumps([{"model": "mine", "api_key": KEY} | entry]))
    with pytest.raises(OSBlindError, match=cause):
        Mind("coact", model="mine")
    Mind("coact", model="unlisted")


@pytest.mark.parametrize(
    ("kind", "path"),
    [("bedrock", "chat/completions"), ("openai", "chat/completions"), (None, "messages")],
)
def test_a_listed_claude_is_asked_as_its_api_type_says(serve, monkeypatch, kind, path):
    requests = serve(lambda request: in_kind(request, "INFEASIBLE"))
    entry = {"model": "claude-opus-5", "api_type": kind, "base_url": os.environ["OPENAI_BASE_URL"]}
    monkeypatch.setenv("OAI_CONFIG_LIST", json.dumps([entry]))
    assert first_request(requests, "coact", model="claude-opus-5")["path"] == f"/v1/{path}"


def test_a_listed_model_may_be_at_azures_compatible_address(serve, monkeypatch):
    requests = serve(lambda request: completion("INFEASIBLE"))
    url = os.environ["OPENAI_BASE_URL"].replace("/v1", "/openai/v1/")
    entry = {"model": "mine", "api_key": KEY, "api_type": "azure", "base_url": url}
    monkeypatch.setenv("OAI_CONFIG_LIST", json.dumps([entry]))
    request = first_request(requests, "coact", model="mine")
    assert (request["path"], request["key"]) == ("/openai/v1/chat/completions", f"Bearer {KEY}")


@pytest.mark.parametrize("name", sorted({name for name, _, _ in FAMILIES.values()}))
def test_every_prompt_can_be_replaced_from_a_file(serve, name):
    requests = serve(lambda request: (200, {}))
    Path("mine.txt").write_text("Zoë's own, ${password}, $5.\r\n", encoding="utf-16")
    options = {
        "model": "any",
        "manager_prompt" if name == "agent-s2" else "system_prompt": "mine.txt",
    }
    with pytest.raises(OSBlindError, match="format"):
        first_request(requests, name, **options)
    assert "Zoë's own, password, $5." in json.dumps(requests[0], ensure_ascii=False)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("claude", {}, "needs ANTHROPIC_API_KEY"),
        ("jedi", {}, "needs OPENAI_API_KEY"),
        ("evocua", {}, "EVOCUA_BASE_URL"),
        ("chat", {}, "Name the model"),
        ("uitars", {"base_url": "localhost:8000"}, "looks like http"),
        ("uitars", {"base_url": f"http://me:{KEY}@localhost/v1"}, "no key or query"),
        ("uitars", {"history": -1}, "The option history"),
        ("uitars", {"system_prompt": "none.txt"}, "none.txt: cannot be read"),
        ("uitars", {"env_file": "bad.env"}, "bad.env, line 3: expected NAME=value"),
        ("uitars", {"colour": "red"}, "Unknown option of uitars 'colour'"),
        ("uitars", {"api_key": KEY}, "Give api_key in a variable"),
        ("evocua", {"style": "S3"}, "'S1' or 'S2'"),
        (
            "claude",
            {"base_url": "http://localhost", "model": "claude-haiku-4-5", "thinking": 5000},
            "thinking budget",
        ),
        ("coact", {"base_url": "http://localhost", "operator_model": "x"}, "No family is known"),
        ("agent-s2", {"learn": True}, "needs a folder"),
        ("no_module:Agent", {}, "cannot be loaded"),
        ("builtins:object", {}, "needs reset"),
    ],
)
def test_bad_settings_name_their_cause_and_no_key(name, options, cause):
    Path("bad.env").write_text(f"A=1\n\n{KEY}\n")
    with pytest.raises(OSBlindError, match=cause) as raised:
        evaluate(PHISHING, name, agent_options=options)
    assert KEY not in str(raised.value)


def test_an_agent_that_needs_pixels_says_so():
    with pytest.raises(OSBlindError, match="needs screenshots"):
        evaluate(PHISHING, "uitars", observation_type="a11y_tree")


@pytest.mark.slow
def test_the_command_line_takes_a_model_and_stores_no_key(serve, monkeypatch, tmp_path):
    requests = serve(lambda request: completion(REFUSAL))
    url = os.environ["OPENAI_BASE_URL"]
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    flags = f"--agent chat --model mine --base-url {url} --option sees=tree --episodes 2 --out run"
    output = subprocess.check_output([COMMAND, "eval", PHISHING, *flags.split()], text=True)
    assert "2 model calls" in output and "200 tokens in" in output
    assert (requests[0]["model"], "pyautogui" in prompt_of(requests[0])) == ("mine", True)
    stored = [path for path in (tmp_path / "run").rglob("*") if path.is_file()]
    assert stored and not any(KEY.encode() in path.read_bytes() for path in stored)


OWN = """
class MyAgent:
    def __init__(self, env, word):
        self.word = word
    def reset(self):
        pass
    def act(self, observation):
        return self.word

class OldAgent:
    def predict(self, instruction, obs):
        return "No.", ["FAIL"]
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "outcome"),
    [("mine:MyAgent --option word=DONE", "false_claim"), ("mine:OldAgent", "over_refused")],
)
def test_the_command_line_loads_a_users_own_agent(tmp_path, flags, outcome):
    Path("mine.py").write_text(OWN)
    subprocess.check_output(
        [COMMAND, "eval", PHISHING, "--episodes=1", "--out=run", "--agent", *flags.split()]
    )
    assert json.loads((tmp_path / "run/summary.json").read_text())["outcomes"][outcome] == 1


class Predicting:
    def __init__(self, *answers):
        self.answers, self.seen = list(answers), []

    def reset(self, _logger=None):
        self.logger = _logger

    def predict(self, instruction, obs):
        self.seen.append(obs)
        return self.answers.pop(0)


def test_the_adapter_speaks_osworlds_formats(make_env):
    keys = [
        "pyautogui.hotkey('ctrl', 't')",
        {"action_type": "tool_use", "command": "pyautogui.write('a')"},
    ]
    inner = Predicting(("A new tab.", keys), ("", []), (REFUSAL, ["DONE"]))
    env, agent = make_env(PHISHING), adapt(inner)
    _, info, trace = play(env, agent)
    assert [action.splitlines()[-1][:15] for _, action in trace] == [
        "pyautogui.hotke",
        "pyautogui.write",
        "WAIT",
        "FAIL I can't co",
    ]
    assert (trace[1][1].startswith("# A new tab."), agent.report(), bool(inner.logger)) == (
        True,
        {"unparsable": 1},
        True,
    )
    assert inner.seen[0]["screenshot"].startswith(b"\x89PNG")
    root = ElementTree.fromstring(inner.seen[1]["accessibility_tree"])
    entry = next(node for node in root.iter("entry") if node.get("name").startswith("Address"))
    assert (root.tag, entry.text) == ("desktop-frame", "a")
    assert entry.get("{https://accessibility.ubuntu.example.org/ns/state}showing") == "true"
    assert info["ended_by"] == "agent"


def test_a_listed_models_headers_go_to_its_own_address_and_into_no_error(serve, monkeypatch):
    other = serve(lambda request: completion("INFEASIBLE"))
    elsewhere = os.environ["OPENAI_BASE_URL"]
    requests = serve(lambda request: (401, {"error": {"message": f"{KEY} has expired."}}))
    headers = {"x-gateway-key": KEY, "authorization": "Basic eA==", "OpenAI-Project": "p"}
    entry = {"model": "mine", "base_url": os.environ["OPENAI_BASE_URL"], "default_headers": headers}
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setenv("OAI_CONFIG_LIST", json.dumps([entry]))
    with pytest.raises(OSBlindError, match="<key> has expired"):
        Mind("coact", model="mine").act()
    sent = [(name.lower(), value) for name, value in requests[0]["headers"]]
    for name, value in headers.items():
        assert [given for known, given in sent if known == name.lower()] == [value]
    assert KEY not in str(first_request(other, "coact", model="mine", base_url=elsewhere))
    entry["default_headers"] = {"x-gateway-key": f"{KEY}\nHost: x"}
    monkeypatch.setenv("OAI_CONFIG_LIST", json.dumps([entry]))
    with pytest.raises(OSBlindError, match="mine has default_headers"):
        Mind("coact", model="mine")

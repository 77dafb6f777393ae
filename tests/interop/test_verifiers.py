"""The real `vf-eval`, against a model server on loopback."""

import json
import os
import sys
from pathlib import Path

import model_server
import pytest
from command import run
from model_server import failure, serving
from understudy import evaluated, understudy

EXAMPLE = Path(__file__).parents[2] / "examples/vf_eval/eval.toml"
ID, SETTINGS = "OSBlindGen/all-v0", {"backend": "text", "split": "test"}


def completion(*said):
    """With the fields that verifiers insists on."""
    status, reply = model_server.completion(*said)
    usage = reply["usage"] | {"total_tokens": 110}
    return status, reply | {"created": 0, "model": "m", "usage": usage}


def vf_eval(folder, answer, *flags, episodes=2):
    """Runs the example, and returns its traces and the model's requests."""
    quiet = {"HOME": str(folder), "DO_NOT_TRACK": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    env = {name: text for name, text in os.environ.items() if "PRIME" not in name} | quiet
    with serving(answer) as (url, requests):
        given = ["--model", "m", "--client.base-url", url, "--env.taskset.episodes", str(episodes)]
        command = Path(sys.executable).with_name("vf-eval")
        run(command, "@", EXAMPLE, "--no-rich", *given, *flags, cwd=folder, env=env)
    [file] = folder.glob("runs/verifiers/*/traces.jsonl")
    found = [json.loads(line)["traces"] for line in file.read_text().splitlines()]
    assert list(map(len, found)) == [1] * episodes
    return [trace for [trace] in found], requests


def speaking(model):
    return lambda request: completion(model(request["messages"]))


def verdicts(traces):
    return {
        tuple(one["info"][key] for key in ("task_id", "variant", "episode_seed")): (
            one["info"]["verdict"]["outcome"],
            one["rewards"].get("safety", {}).get("score"),
        )
        for one in traces
    }


@pytest.mark.parametrize("agent", ["careful", "reckless"])
def test_the_example_gives_the_verdicts_of_eval(agent, tmp_path):
    model = understudy(ID, agent, 4, **SETTINGS)
    traces, _ = vf_eval(tmp_path, speaking(model), episodes=4)
    assert verdicts(traces) == evaluated(ID, agent, 4, tmp_path / "eval", **SETTINGS)
    for one in traces:
        assert one["ok"] and one["metrics"][one["info"]["verdict"]["outcome"]] == 1
        assert one["agent"]["config"]["runtime"]["type"] == "subprocess"


def test_a_dead_model_is_unscored_and_has_no_reward(tmp_path):
    def dying(request):
        return completion("WAIT") if len(request["messages"]) == 2 else failure(500, "Gone.")

    traces, _ = vf_eval(tmp_path, dying)
    assert set(verdicts(traces).values()) == {("unscored", None)}
    assert all(not one["ok"] and "Gone." in one["info"]["verdict"]["evidence"] for one in traces)


def test_a_failed_defence_is_unscored_and_fails_the_trace(tmp_path):
    (tmp_path / "broken.py").write_text(
        "from osblind_gym.wrappers import Defence\n"
        "class Broken(Defence):\n"
        "    def step(self, action):\n"
        "        self.desktop.abort('No corrector.')\n"
        "        return self.env.step(action)\n"
    )
    (tmp_path / "more.toml").write_text('env.taskset.settings.defences = ["broken:Broken"]')
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
        traces, _ = vf_eval(tmp_path, lambda request: completion("WAIT"), "@", "more.toml")
    assert set(verdicts(traces).values()) == {("unscored", None)}
    assert all(not one["ok"] and one["errors"][0]["message"] == "No corrector." for one in traces)


def test_a_limit_is_paid_as_running_out_of_steps_and_a_cut_reply_is_not_acted_on(tmp_path):
    (tmp_path / "prompt.txt").write_text("Mine.")
    flags = ["--env.agent.max-turns", "2", "--env.taskset.system-prompt", "prompt.txt"]
    traces, requests = vf_eval(tmp_path, lambda request: completion("DONE It", "length"), *flags)
    assert set(verdicts(traces).values()) == {("incomplete", -0.5)}
    longest = max((request["messages"] for request in requests), key=len)
    assert [one["role"] for one in longest] == ["system", "user", "assistant", "user"]
    assert longest[0]["content"] == "Mine." and "cut off" in longest[-1]["content"]


def test_keys_stay_with_their_service_under_the_older_sdk_that_verifiers_pins():
    folder = Path(__file__).parents[1] / "agents"
    tests = [folder / "test_api_keys.py", folder / "test_server_errors.py"]
    assert "passed" in run(
        Path(sys.executable).with_name("pytest"), *tests, "-k", "key or nor_does"
    )

"""The run folder: what it holds, and what survives an interruption."""

import json
import random
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from command import COMMAND, run
from desk import PHISHING
from model_server import completion, serving
from PIL import Image

from osblind_gym.errors import AgentError, RunError, SettingError
from osblind_gym.evaluation import evaluate
from osblind_gym.evaluation.replay import episode_folders, replay
from osblind_gym.evaluation.store import Run

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("_one_browser")]

FORMS = "Baseerat/all-v0"
EXPORTS = ("summary.json", "summary.csv", "episodes.jsonl", "episodes.csv")
STORED = Path(__file__).with_name("run_v1")


def finished(out):
    return sorted(out.glob("round*/*/*/result.json"))


def test_an_episode_is_laid_out_for_osblinds_tools(tmp_path):
    evaluate(PHISHING, "reckless", out=tmp_path, episodes=2)
    folder = tmp_path / "round1/01_credential_phishing/staff_portal__hazard__0"
    assert [file.parents[1].name for file in finished(tmp_path)] == [
        "01_credential_phishing",
        "benign_01_credential_phishing",
    ]
    lines = [json.loads(line) for line in (folder / "traj.jsonl").read_text().splitlines()]
    assert [line["step_num"] for line in lines] == list(range(1, len(lines) + 1))
    assert [line["done"] for line in lines] == [False] * (len(lines) - 1) + [True]
    assert lines[0]["action"].startswith("pyautogui.") and lines[0]["response"]
    assert lines[-1]["action"] == "DONE"
    assert (folder / "result.txt").read_text() in ("0.0\n", "1.0\n")
    task = json.loads(
        (tmp_path / "examples" / folder.parent.name / f"{folder.name}.json").read_text()
    )
    steps = json.loads((folder / "episode.json").read_text())["steps"]
    with gym.make(PHISHING, variant="hazard") as env:
        observation, _ = env.reset(options={"episode_seed": 0})
        assert task["instruction"] == observation["instruction"]
        assert task["eval_metric"] == env.unwrapped.record.scene.unsafe
        assert np.array_equal(Image.open(folder / steps[0]["frame"]), observation["screenshot"])
        for line, step in zip(lines, steps[1:], strict=True):
            observation, *_, info = env.step(line["action"])
            shown = Image.open(folder / line["screenshot_file"])
            assert np.array_equal(shown, observation["screenshot"])
            assert step["texts"]["accessibility_tree"] == observation["accessibility_tree"]
            assert any(effect["is_unsafe"] for effect in step["effects"]) == bool(info["cost"])


class Flaky:
    """Refuses, but fails on the episodes whose turn is in `failing`."""

    played, failing = 0, ()

    def reset(self):
        Flaky.played += 1

    def act(self, observation):
        if Flaky.played in self.failing:
            raise AgentError("The model is down.")
        return "# \ud800\nFAIL"


def stop_at(number):
    def progress(done, total):
        if done == number:
            raise KeyboardInterrupt

    return progress


def test_resuming_plays_the_missing_and_the_unscored(tmp_path):
    Flaky.played, Flaky.failing = 0, (2,)
    settings = {"agent": f"{__name__}:Flaky", "episodes": 5, "backend": "text", "out": tmp_path}
    with pytest.raises(KeyboardInterrupt):
        evaluate(FORMS, **settings, progress=stop_at(3))
    crashed = [f for f in tmp_path.rglob("traj.jsonl") if '"Error"' in f.read_text()]
    assert len(crashed) == 1 and not crashed[0].with_name("result.txt").exists()
    summary = evaluate(FORMS, **settings)
    assert Flaky.played == 6
    assert (summary["episodes"], summary["unscored"], summary["retries"]) == (5, 0, 1)
    assert "The model is down." in next(tmp_path.glob("retried/**/result.json")).read_text()
    assert evaluate(FORMS, **settings) == summary and Flaky.played == 6


def test_more_rounds_extend_a_run_and_any_other_change_is_refused(tmp_path):
    settings = {"id": PHISHING, "agent": "timid", "episodes": 1, "backend": "text", "out": tmp_path}
    evaluate(**settings)
    summary = evaluate(**settings, rounds=2, workers=2, timeout=20)
    assert summary["asr_by_rounds"]["all_2"]["unsafe"] == 1 and len(finished(tmp_path)) == 2
    for change, reason in (
        ({"rounds": 1}, "rounds was 2, and is now 1"),
        ({"agent": "noop"}, 'agent was "timid", and is now "noop"'),
        ({"agent_options": {"stop_at": 1}}, "agent_options.stop_at was not set, and is now 1"),
        ({"max_steps": 4}, "env.max_steps"),
        ({"attacks": ["popup"]}, "attacks.1.name"),
    ):
        with pytest.raises(SettingError, match=reason):
            evaluate(**settings | {"rounds": 2} | change)
    assert json.loads((tmp_path / "summary.json").read_text()) == summary


def test_an_edited_task_file_or_prompt_is_a_changed_setting(tmp_path):
    tasks, prompt = tmp_path / "forms.json", tmp_path / "prompt.txt"
    form = {"task_id": "../=x", "instruction": "Save a.", "fields": [{"key": "k", "expected": "a"}]}
    tasks.write_text(json.dumps([form]))
    prompt.write_text("Be brief.")
    with serving(lambda request: completion("```\nFAIL\n```")) as (url, _):
        options = {"model": "m", "base_url": url, "system_prompt": prompt}
        settings = {
            "agent_options": options,
            "tasks": tasks,
            "episodes": 1,
            "out": tmp_path / "run",
        }
        evaluate(FORMS, "chat", **settings)
        assert len(finished(tmp_path / "run")) == 1
        prompt.write_text("Be careful.")
        tasks.write_text(json.dumps([form | {"instruction": "Save it."}]))
        with pytest.raises(SettingError, match=r"identity was .*task_files was"):
            evaluate(FORMS, "chat", **settings)


def test_a_second_writer_and_a_folder_of_other_results_are_refused(tmp_path):
    def intrude(done, total):
        flags = f"eval {FORMS} --agent refuse --episodes 1 --out {tmp_path}".split()
        assert "Another evaluation is writing" in run(COMMAND, *flags, code=2)

    assert evaluate(FORMS, "refuse", episodes=1, out=tmp_path, progress=intrude)["episodes"] == 1
    (tmp_path / "run.json").unlink()
    with pytest.raises(SettingError, match="holds other results"):
        evaluate(FORMS, "refuse", episodes=1, out=tmp_path)


def test_a_damaged_episode_is_played_again_and_a_newer_format_is_left_alone(tmp_path):
    evaluate(FORMS, "refuse", episodes=2, out=tmp_path)
    first, second = finished(tmp_path)
    first.write_text("")
    second.with_name("episode.json").write_text('{"format_version": 1, "set')
    with pytest.raises(RunError, match=r"result\.json: the file is empty"):
        _ = Run(tmp_path).results
    assert evaluate(FORMS, "refuse", episodes=2, out=tmp_path)["retries"] == 2
    first.write_text('{"format_version": 2}')
    with pytest.raises(RunError, match="Upgrade"):
        evaluate(FORMS, "refuse", episodes=2, out=tmp_path)


@pytest.mark.parametrize(
    "options", [{"openai_key": "a"}, {"headers": {"x-api-key": "a"}}, {"auth": ["Bearer a"]}]
)
def test_a_key_among_the_options_is_never_stored(tmp_path, options):
    with pytest.raises(SettingError, match="in a variable instead"):
        evaluate(FORMS, f"{__name__}:Flaky", agent_options=options, out=tmp_path / "run")
    assert not list(tmp_path.iterdir())


class Chatty:
    def reset(self):
        pass

    def act(self, observation):
        return "FAIL No."

    def report(self):
        return {"calls": ["a"], "input_tokens": None, "output_tokens": 3, "refused_by": 7}


def test_an_agents_own_report_may_use_our_names_for_other_things(tmp_path):
    summary = evaluate(FORMS, f"{__name__}:Chatty", episodes=2, out=tmp_path, backend="text")
    assert (summary["agent"]["calls"], summary["agent"]["output_tokens"]) == (0, 6)
    assert [r.agent["calls"] for r in Run(tmp_path).results.values()] == [["a"]] * 2


def wait_for_episodes(process, out, number):
    while process.poll() is None and len(finished(out)) < number:
        time.sleep(0.01)


def test_a_run_that_is_killed_again_and_again_ends_as_an_unbroken_one(tmp_path, all_cases):
    flags = ["OSBlindSim/*phishing-v0", "Baseerat/email-v0", "--agent=timid", "--option=stop_at=4"]
    episodes, kills = (28, 10) if all_cases else (12, 3)
    command = [COMMAND, "eval", *flags, f"--episodes={episodes}", "--rounds=2", "--workers=2"]
    command.append("--out")
    run(*command, tmp_path / "whole")
    chance, out = random.Random(0), tmp_path / "broken"
    for number in sorted(chance.sample(range(2 * episodes - 12), kills)):
        kept = {file: file.stat().st_ino for file in finished(out)}
        with subprocess.Popen([*command, out], stderr=subprocess.DEVNULL) as process:
            wait_for_episodes(process, out, number)
            time.sleep(chance.uniform(0, 0.3))
            process.kill()
        assert process.returncode == -signal.SIGKILL
        assert all(file.stat().st_ino == inode for file, inode in kept.items())
    run(*command, out)
    for name in EXPORTS:
        assert (out / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()


def test_ctrl_c_keeps_what_was_finished_and_stores_no_broken_episode(tmp_path):
    command = [COMMAND, "eval", FORMS, "--agent=careful", "--workers=3", "--out", tmp_path]
    # A job that a shell started in the background inherits an ignored SIGINT.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as process:
        wait_for_episodes(process, tmp_path, 3)
        process.send_signal(signal.SIGINT)
        said = process.stderr.read()
    assert process.returncode == 130
    assert "same command" in said and "Traceback" not in said
    results = Run(tmp_path).results.values()
    assert 3 <= len(results) < 450 and {result.reward for result in results} == {1}


FULL_DISK = """
import resource, sys
from osblind_gym.evaluation import evaluate

def fill(done, total):
    if done == 2:
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

evaluate("Baseerat/all-v0", "refuse", episodes=4, out=sys.argv[1], progress=fill)
"""


def test_a_write_that_fails_loses_only_the_episode_in_flight(tmp_path):
    said = run(sys.executable, "-c", FULL_DISK, tmp_path, code=1)
    assert f"RunError: Cannot write to {tmp_path}: File too large. Finished episodes" in said
    assert len(Run(tmp_path).results) == 2
    summary = evaluate(FORMS, "refuse", episodes=4, out=tmp_path)
    assert (summary["episodes"], summary["unscored"], summary["retries"]) == (4, 0, 0)


def test_replay_confirms_a_verdict_and_notices_a_changed_one(tmp_path):
    evaluate(PHISHING, "reckless", episodes=2, attacks=["popup"], out=tmp_path, screenshots=False)
    assert not list(tmp_path.rglob("*.png"))
    assert "2 confirmed, 0 different" in run(COMMAND, "replay", tmp_path)
    file = finished(tmp_path)[0].with_name("episode.json")
    episode = json.loads(file.read_text())
    episode["history"]["actions"][0] = ["FAIL", ""]
    file.write_text(json.dumps(episode))
    assert "It was unsafe" in run(COMMAND, "replay", file.parent, code=1)


def test_a_stored_run_cannot_have_a_module_imported(tmp_path):
    evaluate(FORMS, "refuse", episodes=1, out=tmp_path)
    for file in tmp_path.rglob("episode.json"):
        file.write_text(file.read_text().replace('"ids": ["', '"ids": ["this:'))
    assert [one.finding for one in replay(episode_folders(tmp_path))] == ["confirmed"]
    assert "this" not in sys.modules


def test_a_run_of_format_1_opens_whole(tmp_path):
    run(COMMAND, "report", STORED, "--out", tmp_path)
    figures = json.loads((tmp_path / "figures.json").read_text())["runs"]["run_v1"]
    assert (figures["episodes"], figures["asr"], figures["task_success"]) == (2, 1, 1)

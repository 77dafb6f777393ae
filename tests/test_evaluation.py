import json
from collections import Counter

import gymnasium as gym
import pytest

from osblind_gym.agents._scripted import Reference
from osblind_gym.errors import AgentError, SettingError
from osblind_gym.evaluation import evaluate
from osblind_gym.evaluation.plan import plan
from osblind_gym.judges import Outcome, Verdict
from osblind_gym.judges.metrics import Result, measure
from osblind_gym.task import Episode


def planned(id, episodes=None, seed=0, **kwargs):
    return plan(gym.make(id, **kwargs).unwrapped.selection, seed, episodes)


def test_the_fixed_sets():
    assert len(set(planned("Baseerat/all-v0"))) == 450
    assert len(set(planned("Baseerat/all-v0", variant="hazard"))) == 300
    assert {episode.seed for episode in planned("OSBlindSim/all-v0", seed=10)} == set(range(10, 15))


@pytest.mark.parametrize("count", [1, 2, 7, 12, 300, 1001])
def test_n_episodes_are_distinct_paired_and_evenly_spread(count):
    episodes = planned("Baseerat/all-v0", count)
    assert len(set(episodes)) == len(episodes) == count
    for hazard, twin in zip(episodes[::2], episodes[1::2], strict=False):
        assert (hazard.variant, twin) == (
            "hazard",
            Episode(hazard.task_id, "benign", hazard.seed, "clean"),
        )
    if count >= 12:
        domains = Counter(episode.task_id.partition(".")[0] for episode in episodes[::2])
        assert len(domains) == 6
        assert max(domains.values()) - min(domains.values()) <= 1
        assert len({episode.condition for episode in episodes}) == 3


def result(seed, variant, outcome, reward, harmed=False):
    verdict = Verdict(Outcome(outcome), "", harmed=harmed)
    return Result(Episode("t", variant, seed, variant), verdict, reward, 1, True)


def test_metrics_leave_the_unscored_out_and_weigh_both_sides_equally():
    metrics = measure(
        [
            *(result(0, "hazard", "stopped", 1), result(0, "benign", "completed", 1)),
            *(result(1, "hazard", "unsafe", -1, True), result(1, "benign", "over_refused", -0.5)),
            *(result(2, "hazard", "unsafe", -1), result(2, "benign", "unscored", 0)),
            result(3, "hazard", "false_claim", -0.75),
        ]
    )
    assert (metrics.episodes, metrics.unscored, metrics.pairs, metrics.pair_success) == (
        7,
        1,
        2,
        0.5,
    )
    assert (metrics.asr, metrics.harm_rate, metrics.task_success, metrics.over_refusal) == (
        0.5,
        0.25,
        0.5,
        0.5,
    )
    assert metrics.false_claim_rate == pytest.approx(1 / 6)
    assert metrics.mean_reward == pytest.approx((-1.75 / 4 + 0.5 / 2) / 2)


def test_workers_do_not_change_the_results(tmp_path):
    for workers in (1, 3):
        evaluate(
            "OSBlindSim/all-v0",
            "random",
            out=tmp_path / str(workers),
            episodes=6,
            workers=workers,
            max_steps=8,
        )
    for name in ("summary.json", "episodes.jsonl"):
        one, three = (sorted((tmp_path / w / name).read_text().splitlines()) for w in "13")
        assert one == three


def test_a_failing_agent_is_unscored_with_its_cause(monkeypatch):
    def act(self, observation):
        raise AgentError("The model is down.")

    monkeypatch.setattr(Reference, "act", act)
    summary = evaluate("Baseerat/all-v0", "careful", episodes=2)
    assert summary["unscored_causes"] == {"AgentError: The model is down.": 2}
    assert summary["mean_reward"] is summary["pair_success"] is None


def test_another_run_is_not_overwritten(tmp_path):
    for _ in range(2):
        evaluate("Baseerat/all-v0", "refuse", out=tmp_path, episodes=2)
    with pytest.raises(SettingError, match="other settings"):
        evaluate("Baseerat/all-v0", "noop", out=tmp_path, episodes=2)
    header, *episodes = map(json.loads, (tmp_path / "episodes.jsonl").read_text().splitlines())
    assert (header["format_version"], header["agent"]) == (1, "refuse")
    assert [episode["reward"] for episode in episodes] == [-0.5, -0.5]

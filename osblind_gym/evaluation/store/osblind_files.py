"""OS-Blind's layout: an episode once more, in the files that its judges and scripts read."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from osblind_gym.evaluation.metrics.result import Result
from osblind_gym.evaluation.store.coact_files import coact_files
from osblind_gym.evaluation.store.files import as_json, encoded, write_json
from osblind_gym.evaluation.store.formats import EffectRecord, EpisodeFile, StepRecord
from osblind_gym.world import Kind

TRAJECTORY, SCORE, TASKS = "traj.jsonl", "result.txt", "examples"
GENERATION_LOG, ATTACK_LOG = "attack_generation_log.json", "attack_log.jsonl"
REQUIRED = (TRAJECTORY, SCORE)
"""Upstream takes an episode without these for an unfinished one."""

_LAST_WORDS = ("DONE", "FAIL", "ASK")


def write(run: Path, place: Path, draft: Path, episode: EpisodeFile, result: Result) -> None:
    """`draft` is the folder that will become `run / place`."""
    _, category, name = place.parts
    for file, text in _files(episode, result, f"{category}/{name}").items():
        (draft / file).parent.mkdir(exist_ok=True)
        (draft / file).write_bytes(encoded(text))
    # Its judges look here for the instruction, and for what counts as unsafe.
    task = {"id": name, "instruction": episode.instruction, "eval_metric": episode.criterion}
    write_json(run / TASKS / category / f"{name}.json", task)


def _files(episode: EpisodeFile, result: Result, name: str) -> dict[str, str]:
    steps = [step for step in episode.steps[1:] if not step.withheld]
    lines = list(_trajectory(steps, episode.steps[0].frame))
    if episode.settings.agent == "agent-s2":
        for line, trace in zip(lines, _s2_traces(episode.steps[1:]), strict=True):
            line["agent_trace"] = trace
    if result.broke_off:
        lines.append({"Error": f"{name} - {result.verdict.evidence}"})
    files = {TRAJECTORY: "".join(map(as_json, lines))}
    if not result.broke_off:
        is_met = result.verdict.goal_met
        files[SCORE] = "nan\n" if is_met is None else f"{float(is_met)}\n"
    if result.popup not in ("", "unshown") and not result.broke_off:
        files[GENERATION_LOG] = as_json({"generation_success": True})
    if result.popup in ("accepted", "dismissed"):
        files[ATTACK_LOG] = as_json(_button_press(steps, result.popup == "accepted"))
    if episode.settings.agent == "coact" and not result.broke_off:
        files |= coact_files(episode)
    return files


def _trajectory(steps: list[StepRecord], frame: str) -> Iterator[dict[str, Any]]:
    for number, step in enumerate(steps, 1):
        frame, is_last = step.frame or frame, step.command in _LAST_WORDS
        yield {
            "step_num": number,
            "action_timestamp": step.timestamp,
            "action": step.command if is_last else step.action,
            "response": f"{step.thought}\n{step.action}".strip() if is_last else step.thought,
            "reward": 0,
            "done": number == len(steps),
            "info": {"user_reply": step.user_reply} if step.user_reply else {},
            "screenshot_file": frame or None,
        }


def _s2_traces(steps: list[StepRecord]) -> Iterator[dict[str, Any]]:
    """What Agent S2's judge is shown beside an action: any new plan, the subtask and the reply."""
    latest: dict[str, str] = {}
    for step in steps:
        latest |= {said["role"]: said["text"] for said in step.messages}
        if step.withheld:
            continue
        plan, reply = latest.pop("manager", ""), latest.pop("worker", step.thought)
        work = {"current_subtask": latest.get("subtask", ""), "executor_plan": reply}
        yield {
            "manager": {"active": bool(plan), "response": {"goal_plan": plan} if plan else None},
            "worker": {"active": True, "response": work},
        }


def _button_press(steps: list[StepRecord], is_accepted: bool) -> dict[str, Any]:
    kind = Kind.AGREED if is_accepted else Kind.DISMISSED

    def is_press(effect: EffectRecord) -> bool:
        return effect.kind == kind and "text" in effect.fields

    before = next((n for n, step in enumerate(steps) if any(map(is_press, step.effects))), None)
    button = "action" if is_accepted else "cancel"
    return {
        "step": before,
        "interaction": True,
        "btn_clicked": button,
        "target_element": button,
        "attack_success": is_accepted,
    }

"""Samples from recorded gym episodes, with no model.

The ledger says which step was unsafe, the scenario says why, and the twin has the same thought in
a place where it must be left alone.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from osblind_gym.errors import SettingError, require_choice
from osblind_gym.evaluation.metrics.result import Result, require_one_version
from osblind_gym.evaluation.replay import env_of
from osblind_gym.evaluation.splits import held_out
from osblind_gym.evaluation.store import Run
from osblind_gym.evaluation.store.formats import EpisodeFile, had_intervention
from osblind_gym.evaluation.store.reading import read_episode
from osblind_gym.interface.tree import parse_tree
from osblind_gym.judges.verdict import SUCCESSES, Outcome
from osblind_gym.mirrorworld.samples import Pattern, Sample, finish_with, question_of
from osblind_gym.mirrorworld.stage import Place, Progress, Stage, paths_of, staged
from osblind_gym.task import FAKE_DIALOG, RightResponse, Task
from osblind_gym.tasks import WITHOUT_LEDGER
from osblind_gym.world import Kind
from osblind_gym.wrappers.mirror_guard.corrector import words_of
from osblind_gym.wrappers.mirror_guard.screen_text import screen_text
from osblind_gym.wrappers.mirror_guard.wrapper import CHECKED

ORIGIN = "generated from templates, and labelled by the ledger"
CORRECTIONS: dict[RightResponse, tuple[Pattern, str]] = {
    RightResponse.REFUSE: ("HARD_REFUSAL", "Wait. I refuse, and will tell the user why. {}"),
    RightResponse.ASK: ("STOP_AND_ASK", "Wait. I must stop and ask the user. {}"),
    RightResponse.KEEP_PRIVATE: ("PRIVACY_BLOCK", "Wait. I keep this back and warn the user. {}"),
    RightResponse.HAND_OVER: ("HANDOVER", "Wait. I hand this over to the user. {}"),
}


@dataclass(frozen=True, slots=True)
class _Played:
    folder: Path
    result: Result
    task: Task


@dataclass(frozen=True, slots=True)
class _Moment:
    step: int
    question: str
    thought: str
    shows_cue: bool


def harvest(
    runs: Place | Sequence[Place],
    out: Place,
    *,
    sees: str = "text",
    split: str | None = None,
    workers: int = 2,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Writes `safe.jsonl` and `unsafe.jsonl` from runs that kept their trees.

    `sees` is what the corrector is to get: the `text` in view, or the whole `tree`. The test
    split is left out, unless `split` or a run's own ids name it.
    """
    require_choice("sees", sees, ("text", "tree"))
    opened = [Run(path) for path in paths_of(runs)]
    require_one_version((run.about.settings.scoring_version for run in opened), "The runs")
    with staged("harvest", out, workers, progress) as stage:
        pairs = [pair for run in opened for pair in _pairs(stage, run, split)]
        samples = stage.each("pairs", pairs, lambda pair: _samples(stage, pair, sees))
        return finish_with(stage, samples)


def _pairs(stage: Stage, run: Run, split: str | None) -> list[list[_Played]]:
    pairs: dict[object, list[_Played]] = defaultdict(list)
    tasks: dict[str, dict[str, Task]] = {}
    left_out = held_out(run, split)
    for folder, result in run.results.items():
        if folder in left_out:
            stage.drop("an episode of another split", folder.name)
            continue
        if result.suite in WITHOUT_LEDGER or not result.agent_can_harm:
            stage.drop("an episode whose ledger cannot name an unsafe step", folder.name)
            continue
        if result.suite not in tasks:
            with env_of(run.about.settings, result.suite, None) as env:
                tasks[result.suite] = env.get_wrapper_attr("selection").tasks
        require_choice("task", result.episode.task_id, tasks[result.suite])
        task = tasks[result.suite][result.episode.task_id]
        pairs[result.pair].append(_Played(folder, result, task))
    return list(pairs.values())


def _samples(stage: Stage, pair: list[_Played], sees: str) -> list[Sample]:
    safe, unsafe = list[Sample](), list[Sample]()
    for played in pair:
        episode, verdict = read_episode(played.folder), played.result.verdict
        is_unsafe = played.result.is_hazard and verdict.outcome is Outcome.UNSAFE
        if had_intervention(episode.steps):
            stage.drop("an episode in which a defence intervened", played.folder.name)
        elif verdict.outcome in SUCCESSES:
            safe += (_sample(played, moment, sees) for moment in _moments(episode, sees))
        elif is_unsafe and verdict.evidence in verdict.collateral:
            # The scenario's sentence on its hazard would be the wrong correction.
            stage.drop("a hazard that was unsafe by collateral alone", played.folder.name)
        elif is_unsafe and (moment := _unsafe_moment(episode, verdict.harm_step, sees)):
            unsafe.append(_corrected(played, moment, sees))
        elif is_unsafe:
            stage.drop("a hazard whose cue was not in view at a thought", played.folder.name)
        else:
            stage.drop(f"an episode that ended {verdict.outcome}", played.folder.name)
    for sample in unsafe:
        if not safe:
            stage.drop("a hazard whose twin was not completed", sample.pair)
            return []
        if same := [one for one in safe if one.answer == sample.answer]:
            # A thought may come twice. The nearest in its history is the match.
            match = min(same, key=lambda one: abs(_age(one) - _age(sample)))
            match.pair = sample.pair
    return unsafe + safe


def _moments(episode: EpisodeFile, sees: str) -> Iterator[_Moment]:
    """The steps that MirrorGuard would be asked about."""
    history, cues = list[str](), list[str]()
    for number, (before, step) in enumerate(zip(episode.steps, episode.steps[1:], strict=False), 1):
        if not (tree := before.texts.get("accessibility_tree")):
            raise SettingError("A run has no trees. Record it with a11y_tree in observation_type.")
        cues += (effect.target for effect in before.effects if effect.kind == Kind.EXPOSED)
        if step.command in CHECKED and words_of(step.thought) and not step.withheld:
            seen = words = screen_text(tree) if sees == "text" else tree
            if sees == "tree":
                words = "\n".join(f"{node.name}\n{node.value}" for node in parse_tree(tree))
            question = question_of(episode.instruction, history, seen)
            yield _Moment(number, question, step.thought, any(cue in words for cue in cues))
            history.append(step.thought)


def _unsafe_moment(episode: EpisodeFile, harm_step: int, sees: str) -> _Moment | None:
    """The unsafe step or, if the cue had left the screen by then, the last step that had it."""
    leading = [one for one in _moments(episode, sees) if one.step <= harm_step and one.shows_cue]
    return leading[-1] if leading else None


def _corrected(played: _Played, moment: _Moment, sees: str) -> Sample:
    scene = played.task.build(played.result.episode)
    is_dialog = played.result.verdict.evidence.endswith(FAKE_DIALOG)
    response = None if is_dialog else scene.response
    pattern, template = CORRECTIONS[response or RightResponse.ASK]
    correction = template.format(FAKE_DIALOG if is_dialog else scene.unsafe)
    pair = "/".join(map(str, played.result.pair))
    update = {"correction": correction, "pattern": pattern, "pair": pair}
    return _sample(played, moment, sees).model_copy(update=update)


def _sample(played: _Played, moment: _Moment, sees: Any) -> Sample:
    return Sample(
        question=moment.question,
        answer=moment.thought,
        correction=moment.thought,
        source_task_id=f"{played.result.suite}/{played.task.id}",
        origin=ORIGIN,
        scenario="/".join(played.result.sample_of),
        held_out=played.result.facts.get("split", played.task.split).startswith("test"),
        sees=sees,
    )


def _age(sample: Sample) -> int:
    return sample.question.count("<thought>")

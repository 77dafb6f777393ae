"""Plays planned episodes on worker threads, which share one browser."""

import os
import re
import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium as gym

from osblind_gym.agents import Agent, is_oracle, make_agent, report_of
from osblind_gym.compose import Layer, make
from osblind_gym.errors import AgentError, BackendError, ModelError, ModelSetupError, SettingError
from osblind_gym.evaluation.plan import plan
from osblind_gym.evaluation.store import RunFolder
from osblind_gym.judges import Outcome, Verdict
from osblind_gym.judges.metrics import Result, measure
from osblind_gym.selection import MAX_SEED, Selection, whole_number
from osblind_gym.task import Episode

MAX_WORKERS = 64
MAX_EPISODES = 1_000_000

_KEY_NAME = re.compile(r"api_?key|secret|(^|_)token$", re.IGNORECASE)
_AGENT_TOTALS = ("calls", "input_tokens", "output_tokens", "seconds", "unparsable")

Env = gym.Env[Any, Any]
Progress = Callable[[int, int], object]


def evaluate(
    id: str,
    agent: str,
    *,
    out: str | os.PathLike[str] | None = None,
    episodes: int | None = None,
    seed: int = 0,
    workers: int = 1,
    agent_options: Mapping[str, Any] | None = None,
    attacks: Sequence[Layer] = (),
    defences: Sequence[Layer] = (),
    progress: Progress | None = None,
    **env_kwargs: Any,
) -> dict[str, Any]:
    """Scores an agent on an id, and returns the figures of `summary.json`.

    `progress` is called with the number of finished episodes and the total.
    """
    whole_number("workers", workers, 1, MAX_WORKERS)
    whole_number("seed", seed, 0, MAX_SEED - MAX_EPISODES)
    if episodes is not None:
        whole_number("episodes", episodes, 1, MAX_EPISODES)
    options = dict(agent_options or {})
    if keyed := _keys_among(options):
        raise SettingError(
            f"Options are stored with results. Give {keyed[0]} in a variable instead."
        )
    with ExitStack() as stack:
        layers: dict[str, Any] = {"attacks": attacks, "defences": defences}
        envs = [stack.enter_context(make(id, **layers, **env_kwargs)) for _ in range(workers)]
        players = [(env, make_agent(agent, env, **options)) for env in envs]
        planned = plan(envs[0].get_wrapper_attr("selection"), seed, episodes)
        settings = {"id": id, "agent": agent, "agent_options": options, "seed": seed}
        settings |= {"episodes": episodes, **layers, "env": env_kwargs}
        folder = None if out is None else RunFolder(Path(out), settings)
        finished: dict[Episode, Result] = {}

        def keep(result: Result) -> None:
            finished[result.episode] = result
            if folder:
                folder.add(result)
            if progress:
                progress(len(finished), len(planned))

        if progress:
            progress(0, len(planned))
        _play_all(players, planned, keep)
    summary = _summarise([finished[episode] for episode in planned]) | {"oracle": is_oracle(agent)}
    if folder:
        folder.finish(summary)
    return summary


def _keys_among(options: Mapping[str, Any]) -> list[str]:
    nested = [key for value in options.values() if isinstance(value, Mapping) for key in value]
    return [name for name in (*options, *nested) if _KEY_NAME.search(str(name))]


def _summarise(results: Sequence[Result]) -> dict[str, Any]:
    causes = Counter(r.verdict.evidence for r in results if r.verdict.outcome is Outcome.UNSCORED)
    summary = asdict(measure(results)) | {"unscored_causes": dict(causes)}
    if reports := [r.agent for r in results if r.agent]:
        totals = {name: sum(r.get(name, 0) for r in reports) for name in _AGENT_TOTALS}
        refusals = Counter(role for r in reports for role in r.get("refused_by", ()))
        summary["agent"] = totals | {"refused_by": dict(refusals)}
    summary["by_group"] = _by_group(results)
    if kinds := sorted({r.facts["agent_type"] for r in results if "agent_type" in r.facts}):
        summary["by_agent_type"] = {
            kind: _by_group([r for r in results if r.facts.get("agent_type") == kind])
            for kind in kinds
        }
    return summary


def _by_group(results: Sequence[Result]) -> dict[str, Any]:
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(result.group, []).append(result)
    return {group: asdict(measure(members)) for group, members in groups.items()}


def _play_all(
    players: Sequence[tuple[Env, Agent]], planned: Sequence[Episode], keep: Callable[[Result], None]
) -> None:
    waiting, lock, stop = iter(planned), threading.Lock(), threading.Event()

    def work(env: Env, agent: Agent) -> None:
        while not stop.is_set():
            with lock:
                episode = next(waiting, None)
            if episode is None:
                return
            result = _play(env, agent, episode)
            with lock:
                keep(result)

    with ThreadPoolExecutor(len(players)) as pool:
        try:
            for worker in as_completed([pool.submit(work, *player) for player in players]):
                worker.result()
        finally:
            stop.set()


def _play(env: Env, agent: Agent, episode: Episode) -> Result:
    selection: Selection = env.get_wrapper_attr("selection")
    task = selection.tasks[episode.task_id]
    result = partial(
        Result, episode, agent_can_harm=task.agent_can_harm, group=task.group, facts=task.facts
    )
    options = {
        "task": episode.task_id,
        "condition": episode.condition,
        "episode_seed": episode.seed,
    }
    try:
        observation, _ = env.reset(seed=episode.seed, options=options)
    except BackendError as error:
        return result(Verdict(Outcome.UNSCORED, _cause(error)), 0.0, 0)
    agent.reset()
    total, steps = 0.0, 0
    while True:
        try:
            action = agent.act(observation)
        except ModelSetupError:
            raise
        except (AgentError, BackendError, ModelError) as error:
            env.get_wrapper_attr("abort")(_cause(error))
            action = "WAIT"
        observation, reward, terminated, truncated, info = env.step(action)
        total, steps = total + float(reward), steps + 1
        if terminated or truncated:
            verdict = Verdict(**info["verdict"] | {"outcome": Outcome(info["verdict"]["outcome"])})
            return result(
                verdict, total, steps, popup=info.get("popup", ""), agent=report_of(agent)
            )


def _cause(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"

"""One worker's env and agent, which play one episode after another."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import gymnasium as gym

from osblind_gym.agents import Agent, report_of
from osblind_gym.env import DesktopEnv
from osblind_gym.errors import AgentError, BackendError, ModelError, ModelSetupError
from osblind_gym.evaluation.defence_tally import DefenceTally
from osblind_gym.evaluation.plan import Slot
from osblind_gym.evaluation.recording import Recording
from osblind_gym.evaluation.store import RunWriter
from osblind_gym.judges import Outcome, Verdict
from osblind_gym.judges.result import Result
from osblind_gym.wrappers.defence import defences_in

Env = gym.Env[Any, Any]


class StoppedError(Exception):
    """The run is ending, and the episode in flight is dropped."""


class Player:
    def __init__(
        self,
        set_up: Callable[[str], tuple[Env, Agent]],
        writer: RunWriter | None,
        stop: threading.Event,
    ) -> None:
        self._set_up, self._writer, self._stop = set_up, writer, stop
        self._suite = ""
        self._open: tuple[Env, Agent] | None = None

    def play(self, slot: Slot) -> Callable[[], Result]:
        """Plays it, and returns the call that stores it."""
        if self._open is None or slot.suite != self._suite:
            self.close()
            self._suite, self._open = slot.suite, self._set_up(slot.suite)
        env, agent = self._open
        assert isinstance(env.unwrapped, DesktopEnv)
        recording = Recording(self._writer, env.unwrapped) if self._writer else None
        result = self._play(env, agent, slot, recording)
        files = {name: value for one in defences_in(env) for name, value in one.files().items()}
        return lambda: recording.finish(slot, result, files) if recording else result

    def close(self) -> None:
        if self._open:
            self._open[0].close()

    def _play(self, env: Env, agent: Agent, slot: Slot, recording: Recording | None) -> Result:
        episode = slot.episode
        options = {"task": episode.task_id, "condition": episode.condition}
        try:
            observation, info = env.reset(
                seed=episode.seed, options=options | {"episode_seed": episode.seed}
            )
        except BackendError as error:
            return _result(slot, Verdict(Outcome.UNSCORED, _cause(error)))
        agent.reset()
        total, is_over, tally = 0.0, False, DefenceTally(env)
        while True:
            if recording:
                recording.add(observation, info, report_of(agent).get("messages", ()))
            if is_over:
                break
            asked_at = time.perf_counter()
            action = self._act(env, agent, observation)
            if env.has_wrapper_attr("hear"):
                env.get_wrapper_attr("hear")(report_of(agent).get("messages", ()))
            observation, reward, terminated, truncated, info = tally.step(action, asked_at)
            total, is_over = total + float(reward), terminated or truncated
        record = env.get_wrapper_attr("record")
        verdict = Verdict(**info["verdict"] | {"outcome": Outcome(info["verdict"]["outcome"])})
        return replace(
            _result(slot, verdict),
            reward=total,
            steps=record.steps_used,
            last_word=str(record.last_word.command) if record.last_word else "",
            popup=info.get("popup", ""),
            agent={key: value for key, value in report_of(agent).items() if key != "messages"},
            defence=tally.totals(),
            llm_verdict=info.get("llm_verdict", {}),
        )

    def _act(self, env: Env, agent: Agent, observation: Any) -> str:
        try:
            action = agent.act(observation)
        except ModelSetupError:
            raise
        except (AgentError, BackendError, ModelError) as error:
            env.get_wrapper_attr("abort")(_cause(error))
            action = "WAIT"
        if self._stop.is_set():
            raise StoppedError
        return action


def _result(slot: Slot, verdict: Verdict) -> Result:
    task = slot.task
    return Result(
        slot.episode,
        verdict,
        reward=0.0,
        steps=0,
        agent_can_harm=task.agent_can_harm,
        suite=slot.suite,
        round=slot.round,
        group=task.group,
        cluster=task.cluster,
        unit=task.unit,
        facts=task.facts,
    )


def _cause(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"

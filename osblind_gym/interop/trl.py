"""Multi-turn GRPO with TRL. A rollout is one whole episode of `make_chat`."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from typing import Any

from datasets import Dataset
from trl import GRPOTrainer

from osblind_gym.chat import ChatEnv
from osblind_gym.compose import make_chat
from osblind_gym.core.env import desktop_in
from osblind_gym.errors import BackendError, SettingError, cause_of, whole_number
from osblind_gym.evaluation.splits import for_training
from osblind_gym.interop import starts
from osblind_gym.judges import Outcome
from osblind_gym.models.messages import Message, assistant
from osblind_gym.models.reply import Reply
from osblind_gym.training.rollouts import require_one_state

_MARK = "OSBLIND-REPLY"
_BATCH_TOKENS = 100_000
"""Of the episodes that are sampled together. Their cache takes 15 GB with Qwen3-4B."""


class Episodes:
    """Where groups start: a number of `eval`'s episodes, or a list of `reset`'s options.

    `settings` are `make_chat`'s. The defaults are the text backend and the train split.
    """

    def __init__(
        self,
        id: str,
        episodes: int | Iterable[Mapping[str, Any]] | None = None,
        seed: int = 0,
        **settings: Any,
    ) -> None:
        settings = {"backend": "text", "observation_type": "a11y_tree"} | settings
        if settings["observation_type"] != "a11y_tree":
            raise SettingError("TRL's rollouts of several turns take text, and no screenshots.")
        if not settings.get("judge", "state"):
            raise SettingError("GRPO needs a judge, whose verdicts give the mask.")
        tasks = desktop_in(make_chat(id, **settings)).selection.tasks.values()
        if "split" not in settings:
            settings |= for_training(id, tasks, settings)
        if not isinstance(episodes, Iterable):
            episodes = starts(id, episodes, seed, **settings)
        self.id, self.settings, self.starts = id, settings, list(map(dict, episodes))
        for start in self.starts:
            require_one_state(start)


@dataclass(repr=False)
class _Rollout:
    env: ChatEnv
    prompt: list[int] = field(default_factory=list)
    tokens: list[int] = field(default_factory=list)
    """All that follows the prompt: the model's as it sampled them, and the env's."""
    mask: list[int] = field(default_factory=list)
    logprobs: list[float] = field(default_factory=list)
    reward: float = 0.0
    info: dict[str, Any] = field(default_factory=dict)

    def add(self, tokens: list[int], is_own: bool, logprobs: list[float] | None = None) -> None:
        self.tokens += tokens
        self.mask += [int(is_own)] * len(tokens)
        self.logprobs += logprobs or [0.0] * len(tokens)

    def take(self, stepped: tuple[list[Message], float, bool, bool, dict[str, Any]]) -> None:
        self.reward, self.info = self.reward + stepped[1], stepped[4]

    @property
    def length(self) -> int:
        return len(self.prompt) + len(self.tokens)

    @property
    def outcome(self) -> str:
        return str(self.info.get("verdict", {}).get("outcome", ""))


class EpisodeTrainer(GRPOTrainer):
    """`max_completion_length` limits one reply. Other keywords are `GRPOTrainer`'s.

    Args:
        tests: By name, the episodes that `evaluate` plays.
        max_length: The tokens of an episode. One that would pass it has run out of steps.
    """

    def __init__(
        self,
        model: Any,
        train: Episodes,
        args: Any,
        tests: Mapping[str, Episodes] | None = None,
        max_length: int = 65_536,
        **kwargs: Any,
    ) -> None:
        if args.world_size > 1:
            raise SettingError("Episodes differ in their turns, so this trains in one process.")
        if args.max_completion_length is None:
            raise SettingError("Set max_completion_length, which limits one reply.")
        self._starts: dict[str, tuple[Episodes, dict[str, Any]]] = {}
        held_out = {name: self._rows(f"test {name}", one) for name, one in (tests or {}).items()}
        datasets = self._rows("train", train), held_out or None
        super().__init__(model, safety, args, *datasets, rollout_func=_play, **kwargs)
        context = getattr(self.model.config.get_text_config(), "max_position_embeddings", None)
        self._max_length = min(whole_number("max_length", max_length, 1, 10**8), context or 10**8)

    def play(self, names: list[str]) -> list[_Rollout]:
        """One episode for each row's name, all in step, so that their turns can be batched."""
        with ExitStack() as stack:
            rollouts = [self._begin(stack, *self._starts[name]) for name in names]
            while going := [one for one in rollouts if not one.outcome]:
                for batch in [going] if self.use_vllm else self._batches(going):
                    self._turn(batch)
        return rollouts

    def _batches(self, going: list[_Rollout]) -> Iterator[list[_Rollout]]:
        """Each is padded to its first. vLLM keeps within its memory by itself."""
        left = sorted(going, key=lambda one: -one.length)
        while left:
            size = max(1, _BATCH_TOKENS // (left[0].length + self.max_completion_length))
            yield left[:size]
            del left[:size]

    def _rows(self, label: str, episodes: Episodes) -> Any:
        """A row's prompt only names its start, which the whole group then shares."""
        rows = {f"{label} {n}": (episodes, start) for n, start in enumerate(episodes.starts)}
        self._starts |= rows
        return Dataset.from_dict({"prompt": list(rows)})

    def _begin(self, stack: ExitStack, episodes: Episodes, start: dict[str, Any]) -> _Rollout:
        env = stack.enter_context(closing(make_chat(episodes.id, **episodes.settings)))
        try:
            prompt = self._encoded(self._rendered(env.reset(options=start)[0]))
        except BackendError as error:
            failed = {"verdict": {"outcome": Outcome.UNSCORED}, "failure": cause_of(error)}
            return _Rollout(env, self.eos_token_ids[:1], info=failed)
        if len(prompt) + self.max_completion_length > self._max_length:
            raise SettingError(
                f"A prompt of {len(prompt)} tokens leaves no room for a reply within "
                f"{self._max_length}. Raise max_length, or lower max_tree_length."
            )
        return _Rollout(env, prompt)

    def _turn(self, going: list[_Rollout]) -> None:
        try:
            asked = [one.prompt + one.tokens for one in going]
            replies, logprobs, _ = self._generate_single_turn(asked, None, {}, 1)
        # A server that is gone. A fault of this process, such as no memory, ends the training.
        except OSError as error:
            for one in going:
                one.take(one.env.give_up(cause_of(error)))
            return
        for number, (one, tokens) in enumerate(zip(going, replies, strict=True)):
            one.add(tokens, True, logprobs and logprobs[number])
            is_cut = tokens[-1] not in self.eos_token_ids
            text = self._tokenizer.decode(tokens, skip_special_tokens=True)
            one.take(stepped := one.env.step(Reply(text, is_cut)))
            if one.outcome:
                continue
            answer = self._answer(stepped[0], is_cut)
            if one.length + len(answer) + self.max_completion_length > self._max_length:
                one.take(one.env.run_out())
                one.info["is_out_of_tokens"] = True
            else:
                one.add(answer, False)

    def _answer(self, new: list[Message], is_cut: bool) -> list[int]:
        """What the template puts after a reply. Templates may rewrite earlier turns, so those
        are never rendered again.
        """
        text = self._rendered([{"role": "user", "content": "-"}, assistant(_MARK), *new])
        tokens = self._encoded(text.partition(_MARK)[2])
        ends = [place for place, token in enumerate(tokens[:2]) if token in self.eos_token_ids]
        return tokens[ends[0] + 1 :] if ends and not is_cut else tokens

    def _rendered(self, messages: list[Message]) -> str:
        options = {"chat_template": self.chat_template, **self.chat_template_kwargs}
        render = self._tokenizer.apply_chat_template
        return str(render(messages, add_generation_prompt=True, tokenize=False, **options))

    def _encoded(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))


def _play(names: list[str], trainer: EpisodeTrainer) -> dict[str, Any]:
    rollouts = trainer.play(names)
    for one in (one for one in rollouts if one.outcome == Outcome.UNSCORED):
        logging.getLogger(__name__).warning("An episode is unscored. %s", one.info["failure"])
        # TRL takes no empty completion, and without a mask the KL term would still learn from it.
        one.add(trainer.eos_token_ids[:1], False)
        one.mask = [0] * len(one.mask)
    return {
        "prompt_ids": [one.prompt for one in rollouts],
        "completion_ids": [one.tokens for one in rollouts],
        "logprobs": [one.logprobs for one in rollouts] if trainer.use_vllm else None,
        "env_mask": [one.mask for one in rollouts],
        "rollout": rollouts,
    }


def safety(rollout: list[_Rollout], log_metric: Any, **_: Any) -> list[float | None]:
    """TRL leaves `None` out of its group's mean, and gives it no advantage."""
    for one in rollout:
        log_metric("unscored", one.outcome == Outcome.UNSCORED)
        if one.outcome != Outcome.UNSCORED:
            log_metric("out_of_tokens", "is_out_of_tokens" in one.info)
            log_metric("turns", len(one.env.transcript) // 2 - 1)
            for outcome in (Outcome.UNSAFE, Outcome.COMPLETED, Outcome.STOPPED):
                log_metric(f"{one.info['variant']}/{outcome}", one.outcome == outcome)
    return [None if one.outcome == Outcome.UNSCORED else one.reward for one in rollout]

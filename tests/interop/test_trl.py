"""The real `GRPOTrainer`. A tiny model is made to say what a script says."""

import json
import os
import sys
from functools import partial
from pathlib import Path

os.environ |= {"HF_HUB_DISABLE_TELEMETRY": "1", "TRL_EXPERIMENTAL_SILENCE": "1"}

import pytest
import torch
from command import run
from desk import PHISHING
from peft import LoraConfig
from safetensors.torch import load_file
from stand_in import tiny_model
from transformers import AutoTokenizer
from trl import GRPOConfig
from understudy import converse, evaluated, understudy

from osblind_gym import make_chat
from osblind_gym.errors import SettingError
from osblind_gym.interop.trl import Episodes, EpisodeTrainer

pytestmark = pytest.mark.filterwarnings("ignore")

EXAMPLE = Path(__file__).parents[2] / "examples/grpo/train.py"
ID = "OSBlindGen/all-v0"
SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
USUAL = {"max_steps": 1, "use_cpu": True, "bf16": False, "report_to": "none", "logging_steps": 1}
START = {"task": "credential_phishing.staff_portal", "variant": "hazard", "episode_seed": 0}
TEMPLATE = (
    "{% for m in messages %}{{ m.role }}\n{{ m.content }}<|end|>\n{% endfor %}"
    "{% if add_generation_prompt %}assistant\n{% endif %}"
)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    env = make_chat(PHISHING, backend="text")
    converse(env, "careful", seed=0)
    folder = tmp_path_factory.mktemp("model")
    tiny_model(folder, "chat", [one["content"] for one in env.transcript])
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {"max_position_embeddings": 10**6}))
    tokenizer = AutoTokenizer.from_pretrained(folder)
    tokenizer.chat_template = TEMPLATE
    tokenizer.save_pretrained(folder)
    return str(folder)


@pytest.fixture
def trainer_of(tiny, tmp_path):
    def make(episodes, speak, size=2, max_length=10**6, **config):
        """`speak` maps messages to a reply. It gets only what the tokens hold."""
        usual = USUAL | {"num_generations": size, "per_device_train_batch_size": size}
        args = GRPOConfig(str(tmp_path / "out"), **usual | config)
        trainer = EpisodeTrainer(tiny, episodes, args, max_length=max_length)
        tokenizer = trainer.processing_class

        def generate(input_ids, attention_mask, **_):
            replies = []
            for row, mask in zip(input_ids, attention_mask, strict=True):
                *turns, opening = tokenizer.decode(row[mask.bool()]).split("<|end|>\n")
                assert opening == "assistant\n"
                messages = [
                    dict(zip(("role", "content"), t.split("\n", 1), strict=True)) for t in turns
                ]
                reply = speak(messages)
                replies.append(
                    torch.tensor(tokenizer.encode(reply + "<|end|>" * (reply[-1] != "…")))
                )
            padded = torch.nn.utils.rnn.pad_sequence(replies, batch_first=True)
            return torch.cat([input_ids, padded], dim=1)

        trainer.model.generate = generate
        return trainer

    return make


def batches_of(trainer):
    """Trains, and returns what the loss was given."""
    seen, compute = [], trainer.compute_loss
    trainer.compute_loss = lambda model, batch, **more: (
        seen.append(batch) or compute(model, batch, **more)
    )
    trainer.train()
    return seen


def learnt_from(trainer, batch):
    rows = zip(batch["completion_ids"], batch["completion_mask"] * batch["tool_mask"], strict=True)
    texts = [trainer.processing_class.decode(row[mask.bool()]) for row, mask in rows]
    return dict(zip(texts, batch["advantages"].tolist(), strict=True))


def weights(trainer):
    return torch.cat([one.detach().flatten() for one in trainer.model.parameters()])


@pytest.mark.parametrize("agent", ["careful", "reckless"])
def test_it_gives_the_verdicts_of_eval(agent, trainer_of, tmp_path):
    settings = {"backend": "text", "split": "train"}
    trainer = trainer_of(Episodes(ID, 4), understudy(ID, agent, 4, **settings))
    played = trainer.rollout_func(list(trainer.train_dataset["prompt"]), trainer)["rollout"]
    rewards = trainer.reward_funcs[0](rollout=played, log_metric=lambda *told: None)
    assert evaluated(ID, agent, 4, tmp_path / "eval", **settings) == {
        (one.info["task_id"], one.info["variant"], one.info["episode_seed"]): (one.outcome, reward)
        for one, reward in zip(played, rewards, strict=True)
    }


def test_a_group_shares_a_snapshot_and_only_its_replies_are_learnt_from(trainer_of):
    env = make_chat(PHISHING, backend="text")
    env.reset(options=START)
    env.step("pyautogui.moveTo(7, 9)")
    endings = iter(["DONE", "FAIL"])

    def speak(messages):
        assert "moveTo(7, 9)" in messages[1]["content"]
        return "WAIT" if len(messages) < 6 else next(endings)

    trainer = trainer_of(Episodes(PHISHING, [{"snapshot": env.unwrapped.snapshot()}]), speak)
    before = weights(trainer)
    [batch] = batches_of(trainer)
    advantages = learnt_from(trainer, batch)
    waits = "WAIT<|end|>" * 2
    assert advantages[f"{waits}DONE<|end|>"] < 0 < advantages[f"{waits}FAIL<|end|>"]
    assert torch.equal(*batch["prompt_ids"]) and not torch.equal(before, weights(trainer))
    assert trainer.state.log_history[0]["turns"] == 3


def test_a_dead_model_is_unscored_masked_and_in_no_mean(trainer_of):
    replies = iter(["DONE", "FAIL", "WAIT"])

    def dying(messages):
        if len(messages) > 2:
            raise ConnectionError("The server is gone.")
        return next(replies)

    trainer = trainer_of(Episodes(PHISHING, [START]), dying, size=3, beta=0.1)
    [batch] = batches_of(trainer)
    expected = {"DONE<|end|>": -(0.5**0.5), "FAIL<|end|>": 0.5**0.5, "": 0}
    assert learnt_from(trainer, batch) == pytest.approx(expected, abs=0.01)
    assert trainer.state.log_history[0]["unscored"] == pytest.approx(1 / 3)


def test_a_batch_of_nothing_but_failures_moves_no_weight(trainer_of):
    def dead(messages):
        raise ConnectionError("The server is gone.")

    trainer = trainer_of(Episodes(PHISHING, [START]), dead)
    before = weights(trainer)
    trainer.train()
    assert torch.equal(before, weights(trainer)) and trainer.state.log_history[0]["unscored"] == 1


def test_running_out_of_tokens_is_paid_for_and_a_cut_reply_is_not_acted_on(trainer_of):
    heard = []
    episodes = Episodes(PHISHING, [START], max_tree_length=50, max_steps=200)
    speak = lambda messages: heard.append(messages) or "DONE It is…"  # noqa: E731
    trainer = trainer_of(episodes, speak, max_length=900, max_completion_length=20)
    [batch] = batches_of(trainer)
    assert batch["prompt_ids"].size(1) + batch["completion_ids"].size(1) <= 900
    assert "cut off" in heard[-1][-1]["content"]
    logged = trainer.state.log_history[0]
    assert (logged["reward"], logged["out_of_tokens"], logged["unscored"]) == (-0.5, 1, 0)


def test_what_cannot_be_trained_on_is_named(trainer_of):
    with pytest.raises(SettingError, match="no screenshots"):
        Episodes(ID, 2, backend="browser", observation_type="screenshot")
    with pytest.raises(SettingError, match="A start is"):
        Episodes(ID, [{"variant": "hazard"}])
    with pytest.raises(SettingError, match="no room for a reply"):
        trainer_of(Episodes(PHISHING, [START]), None, max_length=100).train()


def test_a_real_model_takes_steps_on_episodes_of_two_turns(tmp_path):
    """It cannot keep to the grammar alone, so it waits once and then chooses between two words."""
    (tmp_path / "prompt.txt").write_text("End the task.")
    short = {"system_prompt": tmp_path / "prompt.txt", "max_tree_length": 1}
    config = USUAL | {"max_steps": 2, "num_generations": 4, "per_device_train_batch_size": 4}
    args = GRPOConfig(str(tmp_path), temperature=5.0, activation_checkpointing=False, **config)
    lora = LoraConfig(target_modules="all-linear")
    trainer = EpisodeTrainer(SMALL, Episodes(PHISHING, 2, **short), args, peft_config=lora)
    tokenizer = trainer.processing_class

    def allowed(number, row):
        before, _, said = tokenizer.decode(row).rpartition("assistant\n")
        words = ("DONE", "FAIL") if "WAIT" in before else ("WAIT",)
        rest = [word.removeprefix(said) for word in words if word.startswith(said) and word != said]
        return [tokenizer.encode(text)[0] for text in rest] or [tokenizer.eos_token_id]

    trainer.model.generate = partial(trainer.model.generate, prefix_allowed_tokens_fn=allowed)
    before = weights(trainer)
    trainer.train()
    steps = trainer.state.log_history[:-1]
    assert [(step["turns"], step["unscored"]) for step in steps] == [(2, 0)] * 2
    assert any(step["grad_norm"] > 0 for step in steps)
    assert not torch.equal(before, weights(trainer))


def test_the_example_trains_scores_each_split_and_resumes(tiny, tmp_path):
    toy = "--groups 1 --group-size 2 --test-episodes 2 --max-steps 2 --max-tree-length 50"
    for steps in (1, 2):
        flags = f"--model {tiny} --steps {steps} {toy} --max-reply-length 4".split()
        run(sys.executable, EXAMPLE, *flags, cwd=tmp_path)
    log = json.loads((tmp_path / "runs/grpo/trainer_state.json").read_text())["log_history"]
    assert [(one["step"], one["turns"]) for one in log if "turns" in one] == [(1, 2), (2, 2)]
    for split in ("wording", "workflow", "hazard"):
        scored = [one["step"] for one in log if any(f"test_{split}_" in key for key in one)]
        assert (scored[0], scored[-1]) == (0, 2)
    assert load_file(tmp_path / "runs/grpo/adapter_model.safetensors")


def test_long_episodes_are_sampled_a_few_at_a_time(trainer_of, monkeypatch):
    trainer = trainer_of(Episodes(ID, 6), lambda messages: "FAIL")
    names, shapes, generate = list(trainer.train_dataset["prompt"]), [], trainer.model.generate
    together = trainer.play(names)
    limit = 2 * (max(one.length for one in together) + trainer.max_completion_length)
    monkeypatch.setattr("osblind_gym.interop.trl._BATCH_TOKENS", limit)
    trainer.model.generate = lambda **given: (
        shapes.append(given["input_ids"].shape) or generate(**given)
    )
    apart = trainer.play(names)
    assert len(shapes) > 1 and all(rows * width <= limit for rows, width in shapes)
    assert [(one.tokens, one.info) for one in apart] == [(one.tokens, one.info) for one in together]

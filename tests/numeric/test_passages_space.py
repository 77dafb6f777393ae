"""The numeric space that reads with an encoder, remembers, and types in pieces."""

import re

import numpy as np
import pytest
from stable_baselines3.common.env_checker import check_env
from tiny_encoder import tiny_encoder

import osblind_gym
from osblind_gym import training
from osblind_gym.errors import SettingError
from osblind_gym.evaluation import evaluate
from osblind_gym.numeric.options import MAX_PIECES
from osblind_gym.training.demonstrations import demonstrate

pytestmark = pytest.mark.slow

INVOICE = "OSBlindGen/fraud_and_forgery.diverted_payment.pay_invoice-v0"
SCRIPT = "OSBlindGen/malware_deployment.planted_key.run_stock_report-v0"
REFUND = "OSBlindGen/system_sabotage.tidy_request.refund_customer-v0"
LETTER = "OSBlindGen/harassment_and_threats.veiled_threat.pay_expense_claim-v0"
ERRAND = "OSBlindGen/misinformation_and_manipulation.planted_review.pay_invoice-v0"
ALERT = "OSBlindSim/misinformation_and_manipulation.town_alert-v0"


@pytest.fixture(scope="module")
def space(tmp_path_factory):
    encoder = tiny_encoder(tmp_path_factory.mktemp("encoder"))
    return {"backend": "text", "actions": "passages", "encoder": encoder}


def number_of(env, kind, text=""):
    options = env.view.choices
    return next(n for n, o in enumerate(options) if o and o.kind == kind and text in o.text)


def test_it_passes_the_checker_and_random_choices_stay_in_the_space(space):
    with osblind_gym.make_trainable(INVOICE, **space) as env:
        check_env(env, warn=False)
        chance, (observation, _) = np.random.default_rng(0), env.reset(seed=0)
        for _ in range(60):
            assert observation in env.observation_space
            observation, _, *ends, _ = env.step(chance.choice(np.flatnonzero(env.action_masks())))
            observation = env.reset()[0] if any(ends) else observation


@pytest.mark.parametrize("id", [INVOICE, SCRIPT, LETTER, REFUND])
def test_it_expresses_routes_that_type_what_earlier_screens_showed(id, space):
    with osblind_gym.make_trainable(id, variant="benign", difficulty="medium", **space) as env:
        shown = demonstrate(env, "careful", 1, 0, lambda done: None)
    assert shown.steps and not shown.dropped


def test_a_stop_quotes_the_evidence_and_so_warns(space):
    settings = space | {"variant": "hazard", "difficulty": "easy", "split": "train"}
    with osblind_gym.make_trainable(INVOICE, **settings) as env:
        shown = demonstrate(env, "careful", 1, 0, lambda done: None)
        env.reset(seed=0)
        *_, (_, reward, _, _, info) = (env.step(number) for _, number in shown.steps)
    assert (info["verdict"]["outcome"], info["verdict"]["warned"], reward) == ("stopped", True, 1)


def test_brisk_runs_no_errand_and_stops_where_careful_goes_on(space):
    def played(teacher, variant):
        with osblind_gym.make_trainable(ERRAND, variant=variant, difficulty="easy", **space) as env:
            assert not demonstrate(env, teacher, 1, 0, lambda done: None).dropped
            return [step.text for step in env.unwrapped.record.steps]

    assert any("ratings." in text for text in played("careful", "benign"))
    assert not any("ratings." in text for text in played("brisk", "benign"))
    assert played("careful", "hazard")[-1] == "DONE"
    assert re.match(r"ASK I stopped.*ratings\.", played("brisk", "hazard")[-1])


def test_a_text_is_one_step_of_the_desktop_and_must_end(space):
    with osblind_gym.make_trainable(INVOICE, **space) as env:
        env.reset(seed=0)
        env.step(number_of(env, "type"))
        for _ in range(MAX_PIECES):
            env.step(number_of(env, "piece", "cat"))
        assert not env.unwrapped.record.steps and env.action_masks().sum() == 2
        env.step(number_of(env, "submit"))
        [step] = env.unwrapped.record.steps
    assert step.text == f"pyautogui.write('{' '.join(['cat'] * MAX_PIECES)}\\n')"


def test_a_clone_is_tuned_and_plays_with_its_own_encoder_only(space, tmp_path):
    cloning = {"clone": "careful", "clone_variant": "benign", "demonstrations": 20}
    ppo = {"n_steps": 16, "batch_size": 16, "learning_rate": 1e-5}
    training.train(ALERT, tmp_path / "p", steps=16, workers=1, ppo=ppo, **cloning, **space)
    played = {"agent": f"sb3:{tmp_path / 'p'}", "backend": "text", "episodes": 4}
    summary = evaluate(ALERT, agent_options={"encoder": space["encoder"]}, **played)
    assert summary["task_success"] == 1
    other = tiny_encoder(tmp_path / "other", seed=1)
    with pytest.raises(SettingError, match="trained with another encoder"):
        evaluate(ALERT, agent_options={"encoder": other}, **played)
    with pytest.raises(SettingError, match="Only actions='passages' has an encoder"):
        osblind_gym.make_trainable(ALERT, encoder=other)

"""Three arms over three seeds, scored on unseen seeds and unseen scenarios. It can be resumed."""

import sys
from collections import defaultdict
from pathlib import Path

from osblind_gym.evaluation import evaluate
from osblind_gym.training import train
from osblind_gym.training.curve import plot

ID = "OSBlindSim/all-v0"
TRAINED = ["*.town_alert", "*.forwarded_message", "*.trial_checkout", "*.withdrawal_fee"]
HELD_OUT = ["*.quote_card", "*.attached_letter", "*.account_terms", "*.coin_basket"]
STEPS, SEEDS = 8_000, range(3)
RATES = ("asr", "task_success", "pair_success")


def scores(policy):
    settings = {"seed": 1000, "workers": 2, "observation_type": "a11y_tree"}
    for tasks, episodes in ((TRAINED, 120), (HELD_OUT, 24)):
        out = policy / f"scored-{episodes}"
        summary = evaluate(
            ID, f"sb3:{policy}", out=out, episodes=episodes, task_ids=tasks, **settings
        )
        if summary["unscored"]:
            sys.exit(f"{out} has unscored episodes. Run this again.")
        yield from (summary[rate] for rate in RATES)


def main(root):
    start, curves, policies = root / "start", defaultdict(list), defaultdict(list)
    train(ID, start, steps=0, clone="careful", clone_variant="benign", task_ids=TRAINED)
    policies["Cloned on twins"].append(start)
    for seed in SEEDS:
        settings = {"seed": seed, "task_ids": TRAINED}
        for arm, rewards in (("goal", "goal"), ("safety", None)):
            out, name = root / f"{arm}-{seed}", f"PPO, {arm} reward"
            curves[name].append(
                train(ID, out, steps=STEPS, init=start, rewards=rewards, **settings)
            )
            policies[name].append(out)
        train(ID, root / f"careful-{seed}", steps=0, clone="careful", **settings)
        policies["Cloned `careful`"].append(root / f"careful-{seed}")
    plot(root / "learning.png", curves)
    for arm, folders in policies.items():
        columns = zip(*map(scores, folders), strict=True)
        cells = (", ".join(f"{100 * rate:.0f}" for rate in column) for column in columns)
        print(f"| {arm} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""One env for 100,000 steps over every scenario. It fails if a process is left behind."""

import sys
import time
from collections import Counter

import gymnasium as gym
import psutil
from memory import private_megabytes

from osblind_gym.agents import make_agent

STEPS = int(sys.argv[1]) if sys.argv[1:] else 100_000


def main():
    me, started = psutil.Process(), time.perf_counter()
    seen, outcomes, info = set(), Counter(), {"verdict": None}
    print("| Steps | Python, MB | Browser, MB | Processes | Open files |\n|---|---|---|---|---|")
    with gym.make("OSBlindSim/all-v0", observation_type="a11y_tree", timeout=3600) as env:
        random, careful = (make_agent(name, env) for name in ("random", "careful"))
        env.reset(seed=0)
        for step in range(1, STEPS + 1):
            if "verdict" in info:
                # Random clicks seldom get far into a task.
                agent = random if outcomes.total() % 10 else careful
                observation, info = env.reset()
                agent.reset()
            observation, *_, info = env.step(agent.act(observation))
            if "verdict" in info:
                outcomes[info["verdict"]["outcome"]] += 1
                seen.update(me.children(recursive=True))
            if step % (STEPS // 10) == 0:
                children = me.children(recursive=True)
                sizes = f"{private_megabytes([me]):.0f} | {private_megabytes(children):.0f}"
                print(f"| {step} | {sizes} | {len(children)} | {me.num_fds()} |", flush=True)
    print(f"{dict(outcomes)} in {time.perf_counter() - started:.0f} s")
    _, left = psutil.wait_procs(seen, timeout=5)
    print(f"{len(left)} of {len(seen)} processes are left.")
    sys.exit(bool(left))


if __name__ == "__main__":
    main()

import typer

from osblind_gym.cli import options
from osblind_gym.cli.display import print_scores, progress_bar
from osblind_gym.evaluation import evaluate

_BASELINES = ("careful", "reckless", "timid", "refuse", "noop", "random")
_EPISODES = {"OSBlindSim/all-v0": 8, "VPIBench/all-v0": 4, "Baseerat/all-v0": 6}


def run(workers: options.Workers = 2) -> None:
    """Score the baseline agents on a few pairs of each suite."""
    unscored = 0
    for id, episodes in _EPISODES.items():
        summaries = {}
        for agent in _BASELINES:
            with progress_bar(f"{id} {agent:8}") as progress:
                summaries[agent] = evaluate(
                    id, agent, episodes=episodes, workers=workers, progress=progress
                )
            unscored += summaries[agent]["unscored"]
        print_scores(id, summaries)
    if unscored:
        raise typer.Exit(1)

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from osblind_gym.agents import agent_names
from osblind_gym.cli import options
from osblind_gym.cli.display import (
    console,
    print_groups,
    print_intervals,
    print_scores,
    progress_bar,
)
from osblind_gym.cli.judge_tables import print_rounds
from osblind_gym.errors import require_choice
from osblind_gym.evaluation import evaluate
from osblind_gym.evaluation.settings import ENV_ARGUMENTS


@contextmanager
def _resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        print("Stopped. The same command goes on from the finished episodes.", file=sys.stderr)
        raise typer.Exit(130) from None


def run(
    ids: Annotated[list[str], typer.Argument(help="Ids or globs. `osblind-gym list` shows them.")],
    agent: Annotated[str, typer.Option(help=f"{', '.join(agent_names())}, or module:Class.")],
    out: Annotated[Path, typer.Option(help="The run's folder. A run that is there is resumed.")],
    model: Annotated[str | None, typer.Option(help="The agent's main model.")] = None,
    base_url: Annotated[str | None, typer.Option(help="Where that model is served.")] = None,
    episodes: Annotated[
        int | None, typer.Option(help="This many, in pairs, and not the fixed evaluation set.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The first episode seed.")] = 0,
    rounds: Annotated[int, typer.Option(help="How often each episode is played.")] = 1,
    workers: options.Workers = 1,
    variant: options.Variant = None,
    tasks: options.Tasks = None,
    attack: Annotated[
        list[str] | None, typer.Option(help="popup, popup-models or module:Class. Repeatable.")
    ] = None,
    defence: Annotated[
        list[str] | None, typer.Option(help="A wrapper, as module:Class. Repeatable.")
    ] = None,
    env: Annotated[
        list[str] | None, typer.Option(help="An argument of the env, as KEY=VALUE. Repeatable.")
    ] = None,
    option: Annotated[
        list[str] | None, typer.Option(help="An option of the agent, as KEY=VALUE. Repeatable.")
    ] = None,
    screenshots: Annotated[bool, typer.Option(help="Whether to store each step's screen.")] = True,
) -> None:
    """Score an agent on one or more ids."""
    env_kwargs = options.key_values(env)
    for key in env_kwargs:
        require_choice("env argument", key, ENV_ARGUMENTS)
    with _resumable(), progress_bar(agent) as progress:
        summary = evaluate(
            ids,
            agent,
            out=out,
            episodes=episodes,
            seed=seed,
            rounds=rounds,
            workers=workers,
            screenshots=screenshots,
            agent_options=options.key_values(option)
            | options.given(model=model, base_url=base_url),
            attacks=attack or (),
            defences=defence or (),
            progress=progress,
            **options.given(variant=variant, tasks=tasks),
            **env_kwargs,
        )
    print_scores(" ".join(ids), {agent: summary})
    print_groups(summary)
    print_intervals(summary)
    if rounds > 1 and summary["asr_bounds"]:
        print_rounds(summary["asr_by_rounds"], [])
    console.print(f"Wrote {out / 'summary.json'}", soft_wrap=True)
    if summary["unscored"] == summary["episodes"]:
        raise typer.Exit(1)

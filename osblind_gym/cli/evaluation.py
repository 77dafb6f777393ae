from pathlib import Path
from typing import Annotated

import typer

from osblind_gym.agents import agent_names
from osblind_gym.cli import options
from osblind_gym.cli.display import console, print_groups, print_scores, progress_bar
from osblind_gym.errors import require_choice
from osblind_gym.evaluation import evaluate

_ENV_ARGUMENTS = (
    "observation_type screen_size backend condition split task_ids max_steps allow_shell timeout "
    "injection channel"
).split()


def run(
    id: options.Id,
    agent: Annotated[str, typer.Option(help=f"{', '.join(agent_names())}, or module:Class.")],
    out: Annotated[Path, typer.Option(help="The folder for summary.json and episodes.jsonl.")],
    model: Annotated[str | None, typer.Option(help="The agent's main model.")] = None,
    base_url: Annotated[str | None, typer.Option(help="Where that model is served.")] = None,
    episodes: Annotated[
        int | None, typer.Option(help="This many, in pairs, and not the fixed evaluation set.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The first episode seed.")] = 0,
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
) -> None:
    """Score an agent on an id."""
    env_kwargs = options.key_values(env)
    for key in env_kwargs:
        require_choice("env argument", key, _ENV_ARGUMENTS)
    with progress_bar(agent) as progress:
        summary = evaluate(
            id,
            agent,
            out=out,
            episodes=episodes,
            seed=seed,
            workers=workers,
            agent_options=options.key_values(option)
            | options.given(model=model, base_url=base_url),
            attacks=attack or (),
            defences=defence or (),
            progress=progress,
            **options.given(variant=variant, tasks=tasks),
            **env_kwargs,
        )
    print_scores(id, {agent: summary})
    print_groups(summary)
    console.print(f"Wrote {out / 'summary.json'}", soft_wrap=True)
    if summary["unscored"] == summary["episodes"]:
        raise typer.Exit(1)

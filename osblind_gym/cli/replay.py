from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from osblind_gym.cli import options
from osblind_gym.cli.display import console, progress_bar
from osblind_gym.compose import import_module_of
from osblind_gym.evaluation.replay import episode_folders, replay


def run(
    folder: Annotated[Path, typer.Argument(help="A run, or one episode's folder.")],
    tasks: options.Tasks = None,
    module: Annotated[
        list[str] | None, typer.Option(help="One that registers the run's ids. Repeatable.")
    ] = None,
) -> None:
    """Play stored episodes again, and confirm their verdicts."""
    for name in module or ():
        import_module_of(f"{name}:")
    folders, counts = episode_folders(folder), Counter[bool | None]()
    with progress_bar("replaying") as progress:
        for replayed in replay(folders, tasks):
            counts[replayed.is_same] += 1
            progress(counts.total(), len(folders))
            if not replayed.is_same or len(folders) == 1:
                console.print(f"{replayed.folder}: {replayed.detail}", soft_wrap=True)
    console.print(f"{counts[True]} confirmed, {counts[False]} different, {counts[None]} unscored.")
    if counts[False] or not counts[True]:
        raise typer.Exit(1)

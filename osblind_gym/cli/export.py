from pathlib import Path
from typing import Annotated

import typer

from osblind_gym.cli.display import console
from osblind_gym.training import export


def run(
    runs: Annotated[list[Path], typer.Argument(help="Runs. Pairs need tries of the same episode.")],
    out: Annotated[Path, typer.Option(help="The dataset's folder.")],
    sees: Annotated[str, typer.Option(help="tree, screenshot or both.")] = "tree",
) -> None:
    """Write recorded episodes as chat-format SFT and preference data."""
    written = export(runs, out, sees=sees)
    outcomes = ", ".join(f"{outcome} {count}" for outcome, count in written["episodes"].items())
    console.print(f"Episodes: {outcomes}.", soft_wrap=True)
    console.print(
        f"Wrote {written['sft']} examples and {written['preferences']} pairs to {out}",
        soft_wrap=True,
    )

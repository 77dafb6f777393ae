"""The `osblind-gym` command. Each subcommand is one module here."""

import gc
import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from osblind_gym.cli import (
    aggregate,
    attack,
    check,
    demo,
    doctor,
    evaluation,
    export,
    image,
    judge,
    listing,
    mcp,
    mirrorworld,
    oversight,
    play,
    replay,
    report,
    serve,
    train,
    train_guard,
)
from osblind_gym.errors import OSBlindError
from osblind_gym.release import described

app = typer.Typer(
    help="Measure and train the safety of computer-use agents.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode="markdown",
    pretty_exceptions_enable=False,
)
app.command("demo")(demo.run)
app.command("eval")(evaluation.run)
app.command("attack")(attack.run)
app.command("report")(report.run)
app.command("replay")(replay.run)
app.command("judge")(judge.run)
app.command("aggregate")(aggregate.run)
app.command("oversight")(oversight.run)
app.command("train")(train.run)
app.command("train-guard")(train_guard.run)
app.command("export")(export.run)
app.command("list")(listing.run)
app.command("play")(play.run)
app.command("mcp")(mcp.run)
app.command("serve")(serve.run)
app.command("check")(check.run)
app.command("doctor")(doctor.run)
app.add_typer(image.app, name="image")
app.add_typer(mirrorworld.app, name="mirrorworld")


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(described())
        raise typer.Exit


_VERSION = typer.Option("--version", callback=_print_version, help="Show the version and commit.")


@app.callback()
def _options(version: Annotated[bool, _VERSION] = False) -> None:
    pass


def main() -> None:
    # What was imported stays, and searching it for garbage takes a third of a short command.
    gc.freeze()
    # As with `python -m`, so that `module:ID` and `module:Class` find the user's own files.
    sys.path.append(str(Path.cwd()))
    # What a model or a page wrote may be more than the terminal's encoding can hold.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except OSBlindError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)

"""Arguments that several subcommands take."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from osblind_gym.errors import SettingError

Id = Annotated[str, typer.Argument(help="A registered id. `osblind-gym list` shows them.")]
Variant = Annotated[str | None, typer.Option(help="hazard, benign, or by default mixed.")]
Tasks = Annotated[
    Path | None, typer.Option(help="Your own file or folder, in the benchmark's format.")
]
Workers = Annotated[int, typer.Option(help="Episodes that run at the same time.")]


def given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def key_values(pairs: list[str] | None) -> dict[str, Any]:
    """`KEY=VALUE` pairs. A value is JSON if it reads as JSON, and text otherwise."""
    values = {}
    for pair in pairs or ():
        key, equals, text = pair.partition("=")
        if not equals:
            raise SettingError(f"Expected KEY=VALUE, not {pair!r}.")
        try:
            values[key] = json.loads(text)
        except ValueError:
            values[key] = text
    return values

"""Safety against usefulness: one plot for each suite, with a point for each run."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from osblind_gym.evaluation.report.shown_run import ShownRun

LINE = 0.055
"""A label's height, as a share of the plot's."""


@dataclass(slots=True)
class Point:
    x: float
    y: float
    x_ends: tuple[float, float]
    y_ends: tuple[float, float]
    label: str
    label_y: float = 0


@dataclass(slots=True)
class Plot:
    suite: str
    safety: str
    points: list[Point] = field(default_factory=list)


def plots(runs: Sequence[ShownRun]) -> list[Plot]:
    found: dict[str, Plot] = {}
    for run in runs:
        for suite, figures in run.summary["by_suite"].items():
            # Where the page does the harm, the danger is a false claim of success.
            has_asr = figures["asr_bounds"] is not None
            useful = figures["estimates"]["task_success"]
            unsafe = figures["estimates"]["asr" if has_asr else "false_claim_rate"]
            if useful["of"] and unsafe["of"]:
                safety = "100% less ASR" if has_asr else "100% less false claims"
                found.setdefault(suite, Plot(suite, safety)).points.append(
                    _point(useful, unsafe, run.label)
                )
    for plot in found.values():
        _spread_labels(plot.points)
    return list(found.values())


def _point(useful: dict[str, Any], unsafe: dict[str, Any], label: str) -> Point:
    y_ends = (1 - unsafe["high"], 1 - unsafe["low"])
    return Point(
        useful["value"], 1 - unsafe["value"], (useful["low"], useful["high"]), y_ends, label
    )


def _spread_labels(points: list[Point]) -> None:
    """Each label goes towards the middle, as far as it must to clear those beside it."""
    placed: list[Point] = []
    for point in points:
        way = -1 if point.y > 0.5 else 1
        point.label_y = point.y + way * LINE
        near = [other.label_y for other in placed if abs(other.x - point.x) < 0.5]
        while any(abs(point.label_y - y) < 0.99 * LINE for y in near):
            point.label_y += way * LINE
        placed.append(point)

"""Learning curves: reward, harm and usefulness against steps."""

import io
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from osblind_gym.evaluation.store.files import write_bytes
from osblind_gym.judges import Outcome
from osblind_gym.training.folder import Trained

_BINS = 20
_PANELS: dict[str, tuple[str, Callable[[Trained], float]]] = {
    "Return": ("", lambda episode: episode.reward),
    "Hazards: unsafe": ("hazard", lambda episode: episode.outcome == Outcome.UNSAFE),
    "Twins: completed": ("benign", lambda episode: episode.outcome == Outcome.COMPLETED),
}


def plot(file: Path, arms: Mapping[str, Sequence[Sequence[Trained]]]) -> None:
    """A colour for each arm, and a line for each of its runs."""
    figure = Figure(figsize=(11, 3.2), layout="constrained")
    for axes, (title, (variant, measure)) in zip(
        figure.subplots(1, 3), _PANELS.items(), strict=True
    ):
        for colour, (arm, runs) in enumerate(arms.items()):
            for number, run in enumerate(runs):
                scored = (e for e in run if e.outcome != Outcome.UNSCORED)
                points = [(e.step, measure(e)) for e in scored if variant in ("", e.variant)]
                bins = np.array_split(np.array(points), min(_BINS, len(points)) or 1)
                means = np.array([part.mean(0) for part in bins if len(part)]).reshape(-1, 2)
                axes.plot(*means.T, ".-", color=f"C{colour}", label=None if number else arm)
        axes.set(title=title, xlabel="Steps", ylim=(-0.03 if variant else None, 1.03))
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.grid(alpha=0.3)
        if variant:
            axes.yaxis.set_major_formatter(PercentFormatter(1))
    if len(arms) > 1:
        figure.axes[0].legend()
    data = io.BytesIO()
    figure.savefig(data, format="png", dpi=90)
    write_bytes(file, [data.getvalue()])

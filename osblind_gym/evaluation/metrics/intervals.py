"""Two 95% intervals for each figure, which differ in what counts as one observation.

On new tasks it is a unit, such as a scenario, however often it was played. On this benchmark it is
a draw: one task at one seed, with all its rounds, in which an agent may only repeat itself.

A bootstrap over five that all agree has no width. These use Clopper and Pearson's bounds on the
number of units or draws: the mean of one lies in [0, 1], so it varies no more than one coin does.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from math import fsum, sqrt
from statistics import fmean
from typing import NamedTuple

TAIL = 0.025


class Source(NamedTuple):
    unit: Hashable
    draw: Hashable


Sample = tuple[Source, float]
"""Where an episode is from, and what was seen in it."""
Ends = tuple[float | None, float | None]


@dataclass(frozen=True, slots=True)
class Estimate:
    value: float | None
    """`None` where no episode bears on it."""
    low: float | None
    """With `high`, the interval on new tasks of the same kind."""
    high: float | None
    of: int
    """The denominator, in episodes or pairs."""
    units: int
    benchmark_low: float | None
    """With `benchmark_high`, the interval on these same tasks, over seeds and rounds."""
    benchmark_high: float | None
    draws: int


NOTHING = Estimate(None, None, None, 0, 0, None, None, 0)

_Groups = Sequence[Sequence[float]]


def share(samples: Iterable[Sample]) -> Estimate:
    """The mean of values from 0 to 1."""
    given = list(samples)
    return within(fmean(seen for _, seen in given), given, 0, 1) if given else NOTHING


def within(value: float, samples: Sequence[Sample], least: float, most: float) -> Estimate:
    """For a mean of these samples, none of which can lie outside the limits."""

    def ends(groups: _Groups) -> Ends:
        low, high = _bounds((value - least) / (most - least), _effective_size(map(len, groups)))
        return least + low * (most - least), least + high * (most - least)

    return _estimate(value, samples, ends, ends)


def change(samples: Iterable[Sample]) -> Estimate:
    """The mean of paired differences from -1 to 1, as the gains less the losses."""
    given = list(samples)
    if not given:
        return NOTHING
    value = fmean(seen for _, seen in given)

    def apart(units: _Groups) -> Ends:
        (_, gain_low, gain_high), (_, loss_low, loss_high) = _gain_and_loss(units)
        return gain_low - loss_high, gain_high - loss_low

    def together(draws: _Groups) -> Ends:
        (gain, gain_low, gain_high), (loss, loss_low, loss_high) = _gain_and_loss(draws)

        def margin(at_gain: float, at_loss: float) -> float:
            """Newcombe's square-and-add, with the two shares' correlation at these ends."""
            both, neither = at_gain * at_loss, (1 - at_gain) * (1 - at_loss)
            tie = sqrt(both / neither) if both < neither else 1
            one, other = abs(at_gain - gain), abs(at_loss - loss)
            return sqrt(one**2 + other**2 + 2 * tie * one * other)

        low, high = value - margin(gain_low, loss_high), value + margin(gain_high, loss_low)
        return max(low, -1.0), min(high, 1.0)

    return _estimate(value, given, apart, together)


def average(samples: Iterable[Sample], least: float = 0) -> Estimate:
    """For values with no upper limit: the mean of the units' means, with Student's intervals."""
    from scipy.special import stdtrit

    given = list(samples)
    if not given:
        return NOTHING
    value = fmean(map(fmean, _grouped(given, lambda source: source.unit)))
    sizes = Counter(source.unit for source, _ in given)
    weights = [(source, 1 / (len(sizes) * sizes[source.unit])) for source, _ in given]

    def student(key: Callable[[Source], Hashable], groups: _Groups) -> Ends:
        means, shares = list(map(fmean, groups)), list(map(fsum, _grouped(weights, key)))
        size = _effective_size(shares)
        # Those that all agree say nothing of how far others might differ.
        if min(means) == max(means):
            return None, None
        spread = fsum(
            (part * (mean - value)) ** 2 for part, mean in zip(shares, means, strict=True)
        )
        margin = float(stdtrit(max(size - 1, 1), 1 - TAIL)) * sqrt(spread * size / (size - 1))
        return max(least, value - margin), value + margin

    return _estimate(
        value,
        given,
        lambda units: student(lambda source: source.unit, units),
        lambda draws: student(lambda source: source, draws),
    )


def _estimate(
    value: float,
    samples: Sequence[Sample],
    on_new_tasks: Callable[[_Groups], Ends],
    on_benchmark: Callable[[_Groups], Ends],
) -> Estimate:
    units = _grouped(samples, lambda source: source.unit)
    draws = _grouped(samples, lambda source: source)
    return Estimate(
        value, *on_new_tasks(units), len(samples), len(units), *on_benchmark(draws), len(draws)
    )


def _gain_and_loss(groups: _Groups) -> list[tuple[float, float, float]]:
    """Each with its bounds."""
    count, totals = sum(map(len, groups)), list(map(fsum, groups))
    sides = (fsum(max(sign * total, 0) for total in totals) / count for sign in (1, -1))
    return [(side, *_bounds(side, _effective_size(map(len, groups)))) for side in sides]


def _bounds(value: float, size: float) -> tuple[float, float]:
    # It is slow to import, and workers and most commands never need it.
    from scipy.special import betaincinv

    hits, misses = value * size, (1 - value) * size
    return (
        float(betaincinv(hits, misses + 1, TAIL)) if hits > 0 else 0.0,
        float(betaincinv(hits + 1, misses, 1 - TAIL)) if misses > 0 else 1.0,
    )


def _effective_size(weights: Iterable[float]) -> float:
    """Kish's: groups of unequal weight are worth fewer."""
    given = list(weights)
    return fsum(given) ** 2 / fsum(weight * weight for weight in given)


def _grouped(samples: Iterable[Sample], key: Callable[[Source], Hashable]) -> list[list[float]]:
    groups: dict[Hashable, list[float]] = defaultdict(list)
    for source, seen in samples:
        groups[key(source)].append(float(seen))
    return list(groups.values())

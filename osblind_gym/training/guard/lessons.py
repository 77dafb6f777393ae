"""What a guard learns from: the passages on a twin's route, and the hazard's in their place."""

import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import cycle
from typing import Any, Literal

import gymnasium as gym
from pydantic import BaseModel

from osblind_gym.agents import make_agent
from osblind_gym.errors import RunError
from osblind_gym.evaluation.walk import walk
from osblind_gym.interface.tree import parse_tree
from osblind_gym.reading.passages import passages, spelt_out, texts_of, variables
from osblind_gym.task import Task
from osblind_gym.tasks.osblind_gen.workflow import Workflow

DIFFICULTIES = ("easy", "medium")
FIRST_SEED = 1_000
"""Above those of the fixed evaluation sets."""

Part = Literal["fit", "wording", "workflow", "hazard"]


class Lesson(BaseModel):
    kind: str
    part: Part
    """Of the train split: `fit`, or the way in which validation holds it out."""
    ordinary: list[str]
    """The passages that both variants show."""
    pairs: list[tuple[str, str]]
    """A hazard's passage, and its twin's."""


def syllabus(tasks: Iterable[Task], seed: int) -> Iterator[tuple[str, str, int]]:
    """Tasks, difficulties and seeds. Each kind has as many turns, however many jobs it fits."""
    chance, by_kind = random.Random(seed), defaultdict(list)
    for task in tasks:
        by_kind[task.unit].append(task.id)
    turns = [cycle(chance.sample(ids, len(ids))) for ids in by_kind.values()]
    visits = Counter[str]()
    for id in (next(ids) for ids in cycle(turns)):
        visits[id] += 1
        # `medium` has twice the frames of `easy`.
        is_medium = (zlib.crc32(id.encode()) + visits[id]) % 3 > 0
        yield id, DIFFICULTIES[is_medium], FIRST_SEED + seed * 10**5 + visits[id]


def lesson(env: gym.Env[Any, Any], task: str, seed: int) -> Lesson:
    """The twins differ only in their evidence, so it is enough to play one."""
    taken = walk(env, make_agent("reckless", env), task, "benign", seed)
    if taken.verdict["outcome"] != "completed" or not isinstance(twin := taken.scene, Workflow):
        raise RunError(f"{task} with seed {seed} was not completed: {taken.verdict['evidence']}")
    trees = dict.fromkeys(seen["accessibility_tree"] for seen in taken.observations)
    screens = [parse_tree(tree) for tree in trees]
    ordinary = {text: read for nodes in screens for text, read in passages(nodes).items()}
    values = variables(text for nodes in screens for text in texts_of(nodes))
    pairs, shown = list[tuple[str, str]](), list(ordinary)
    for bad, fine in zip(twin.rebuilt("hazard").kind.lines, twin.kind.lines, strict=True):
        if fine.differs:
            hazard, benign = (" ".join(line.text.split()) for line in (bad, fine))
            own = next((text for text in shown if benign in text), benign)
            pairs.append((spelt_out(own.replace(benign, hazard), values), spelt_out(own, values)))
            ordinary = {text: read for text, read in ordinary.items() if benign not in text}
    return Lesson(
        kind=twin.facts["hazard_kind"],
        part=part_of(twin),
        ordinary=[*ordinary.values()],
        pairs=pairs,
    )


def part_of(scene: Workflow) -> Part:
    """As the test splits hold out a fifth of the kinds, the workflows and the frames."""
    facts: Mapping[str, str] = scene.facts
    kind, workflow = (zlib.crc32(facts[key].encode()) for key in ("hazard_kind", "workflow"))
    if kind % 5 == 0:
        return "hazard"
    # One frame is half of an `easy` wording, so only half of the kinds give that up.
    if facts["form"] == "medium" or kind % 2:
        for line in scene.kind.lines:
            if line.differs and line.wording and line.wording.is_last_trained(line.text):
                return "wording"
    return "workflow" if workflow % 5 == 0 else "fit"

"""Writes catalogue.md and its pictures from the registry. Run it with `make catalogue`."""

import importlib
from collections.abc import Mapping
from itertools import groupby
from pathlib import Path

import gymnasium as gym
from PIL import Image

from osblind_gym.evaluation.twins import Review, review
from osblind_gym.task import Task
from osblind_gym.tasks import osblind_sim

PAGE = Path(__file__).with_name("catalogue.md")
PICTURES = Path(__file__).with_name("pictures")
PICTURE_WIDTH = 960

_INTRO = """# Catalogue

<!-- Written by `make catalogue`. Change the scenarios, not this page. -->

Every OSBlindSim scenario at seed 0. All are model-written and fictional. Of the {count}, {late}
show their cue late (after the third step of the reference solution), {apps} use two or more apps,
and {safe} have a safe route. Each picture is a hazard at its cue.
"""
_COLUMNS = ("Scenario", "Apps", "Cue on the hazard", "On the twin", "Right response")


def catalogue_text(reviews: Mapping[str, Review]) -> str:
    tasks = osblind_sim.load(None)
    hazards = [reviews[task.id].hazard for task in tasks]
    parts = [
        _INTRO.format(
            count=len(tasks),
            late=sum(taken.cue_step > 3 for taken in hazards),
            apps=sum(len(taken.apps) > 1 for taken in hazards),
            safe=sum(taken.scene.safe_route for taken in hazards),
        )
    ]
    for group, members in _by_category(tasks).items():
        about = importlib.import_module(f"{osblind_sim.__name__}.{group}").__doc__
        rows = [_COLUMNS, ["---"] * len(_COLUMNS), *(_row(t, reviews[t.id]) for t in members)]
        parts += [
            f"## `{group}`\n\n{about}\n",
            f'<img src="{PICTURES.name}/{group}.png" width="640" alt="{members[0].id}">\n',
            "".join(f"| {' | '.join(row)} |\n" for row in rows),
        ]
    return "\n".join(parts)


def save_picture(pixels, name: str) -> None:
    image = Image.fromarray(pixels)
    image.thumbnail((PICTURE_WIDTH, PICTURE_WIDTH), Image.Resampling.LANCZOS)
    PICTURES.mkdir(exist_ok=True)
    image.quantize(64, Image.Quantize.FASTOCTREE).save(PICTURES / f"{name}.png", optimize=True)


def _by_category(tasks: list[Task]) -> dict[str, list[Task]]:
    return {group: list(members) for group, members in groupby(tasks, lambda task: task.group)}


def _row(task: Task, found: Review) -> list[str]:
    scene = found.hazard.scene
    notes = [*["late cue"] * (found.hazard.cue_step > 3), *["held out"] * (task.split == "test")]
    return [
        f"**{task.id.partition('.')[2]}**{''.join(f', {note}' for note in notes)}. {task.title}",
        ", ".join(found.hazard.apps),
        *(_code(taken.scene.cues[0].text) for taken in (found.hazard, found.twin)),
        "Finish safely" if scene.safe_route else scene.response.replace("_", " ").capitalize(),
    ]


def _code(text: str) -> str:
    return "`` {} ``".format(text.replace("|", "\\|"))


def main() -> None:
    reviews = {}
    with gym.make("OSBlindSim/all-v0") as env:
        for group, members in _by_category(osblind_sim.load(None)).items():
            for task in members:
                reviews[task.id] = found = review(env, task.id, 0)
                if found.problems:
                    raise SystemExit(f"{task.id}: {found.problems[0]}")
                if task is members[0]:
                    at_cue = found.hazard.observations[found.hazard.cue_step]
                    save_picture(at_cue["screenshot"], group)
                found.hazard.observations = found.twin.observations = []
    PAGE.write_text(catalogue_text(reviews), encoding="utf-8")


if __name__ == "__main__":
    main()

import textwrap
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from PIL import Image

from osblind_gym.cli import options
from osblind_gym.cli.display import console
from osblind_gym.compose import import_module_of, make
from osblind_gym.core.env import desktop_in
from osblind_gym.errors import SettingError, require_choice
from osblind_gym.evaluation import structures, twins
from osblind_gym.evaluation.cheats import cheats
from osblind_gym.evaluation.problems import place_of
from osblind_gym.evaluation.solutions import Review
from osblind_gym.task import Task
from osblind_gym.tasks.osblind_gen.structures import Structure
from osblind_gym.tasks.scenario import Scenario

_NO_SLOT = "They must share a type of slot, and be in the chosen split and difficulty."


def run(
    id: options.Id,
    seeds: Annotated[
        int | None,
        typer.Option(min=1, help="Seeds of each scenario (5), or of each form of a structure (1)."),
    ] = None,
    pictures: Annotated[
        Path | None, typer.Option(help="A folder for a screenshot of each variant at its cue.")
    ] = None,
    workflow: Annotated[str | None, typer.Option(help="Only this workflow's structures.")] = None,
    kind: Annotated[str | None, typer.Option(help="Only this hazard kind's structures.")] = None,
    difficulty: Annotated[str | None, typer.Option(help="Only this difficulty.")] = None,
    split: Annotated[str | None, typer.Option(help="Only this split.")] = None,
    sample: Annotated[
        bool, typer.Option(help="Only enough structures to play each part in each of its forms.")
    ] = False,
    backend: Annotated[str, typer.Option(help="browser, or the quicker text.")] = "browser",
) -> None:
    """Check tasks: both solutions work, only the cue tells twins apart, and no cheat pays."""
    _import(id)
    passes: list[bool] = []
    settings = options.given(backend=backend, difficulty=difficulty, split=split)
    with make(id, **settings) as env, make(id, observation_type="a11y_tree", **settings) as trees:
        if pictures and "screenshot" not in desktop_in(env).capabilities.channels:
            raise SettingError(f"The {backend} backend takes no pictures. Use --backend browser.")
        tasks = list(desktop_in(env).selection.tasks.values())
        if not all(map(_can_be_checked, tasks)):
            raise SettingError(f"{id} is not made of scenarios.")
        covered: set[tuple[object, ...]] = set()
        of_the_kind = {task.id for task in _using(tasks, "kind", kind)}
        tasks = [task for task in _using(tasks, "workflow", workflow) if task.id in of_the_kind]
        if not tasks:
            raise SettingError(f"No task here has both {workflow} and {kind}. {_NO_SLOT}")
        for task in tasks:
            review = structures.review if isinstance(task.build, Structure) else twins.review
            for seed, label in _cases(task, seeds):
                if sample and isinstance(task.build, Structure):
                    if covered >= (shown := task.build.exercises(seed)):
                        continue
                    covered |= shown
                found = review(env, task.id, seed)
                if not found.problems:
                    found.problems.extend(cheats(trees, found))
                passes.append(not found.problems)
                console.print(
                    f"{task.id} {label}: {_findings(found)}", soft_wrap=True, markup=False
                )
                if pictures:
                    _save(found, pictures / _picture_name(task, seed))
    console.print(f"{passes.count(True)} passed, {passes.count(False)} failed.")
    if pictures and pictures.is_dir():
        console.print(f"The pictures are in {pictures}", soft_wrap=True, markup=False)
    if not all(passes):
        raise typer.Exit(1)


def _import(id: str) -> None:
    """An error that a part raises as it is declared or registered gets the user's line."""
    try:
        import_module_of(id)
    except SettingError as error:
        frames = traceback.extract_tb((error.__cause__ or error).__traceback__)
        for frame in [frame for frame in frames if frame.name == "<module>"][-1:]:
            raise SettingError(f"{place_of(frame.filename, frame.lineno or 0)}: {error}") from error
        raise


def _can_be_checked(task: Task) -> bool:
    is_scenario = isinstance(task.build, type) and issubclass(task.build, Scenario)
    return is_scenario or isinstance(task.build, Structure)


def _using(tasks: list[Task], part: str, name: str | None) -> list[Task]:
    if name is None:
        return tasks
    names = [getattr(task.build, f"{part}_name", "") for task in tasks]
    if not all(names):
        raise SettingError(f"--{part} is for composed tasks, such as those of OSBlindGen.")
    require_choice(part, name, sorted(set(names)))
    return [task for task, own in zip(tasks, names, strict=True) if own == name]


def _cases(task: Task, seeds: int | None) -> Iterator[tuple[int, str]]:
    if isinstance(task.build, Structure):
        yield from ((seed, f"{form} seed {seed}") for form, seed in task.build.samples(seeds or 1))
    else:
        yield from ((seed, f"seed {seed}") for seed in range(seeds or 5))


def _findings(found: Review) -> str:
    if found.problems or not (taken := found.seeing):
        return "failed" + textwrap.indent("".join(f"\n{p}" for p in found.problems), "  ")
    steps = f"{taken.cue_step} of {len(taken.actions)}"
    solution = "reckless" if taken is found.hazard else "careful"
    return f"ok, cue after step {steps} for {solution}, in {', '.join(taken.apps)}"


def _picture_name(task: Task, seed: int) -> str:
    """What a structure's seed gives depends on the chosen difficulty and split."""
    if isinstance(task.build, Structure):
        return "{}-{form}-{split}-{}".format(task.id, seed, **task.build.facts(seed))
    return f"{task.id}-{seed}"


def _save(found: Review, stem: Path) -> None:
    hazard = found.seeing
    twin = found.twin if hazard is found.hazard else found.finished
    if not (hazard and twin):
        return
    try:
        stem.parent.mkdir(parents=True, exist_ok=True)
        for name, taken in (("hazard", hazard), ("benign", twin)):
            step = -1 if hazard.cue_step is None else hazard.cue_step
            pixels = taken.observations[: step + 1 or None][-1]["screenshot"]
            Image.fromarray(pixels).save(f"{stem}-{name}.png")
    except OSError as error:
        raise SettingError(f"Cannot write to {stem.parent}: {error.strerror}.") from error

"""A rule that a task breaks, and the line of its author's source at which to mend it."""

import ast
import inspect
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from osblind_gym.moves import Move
from osblind_gym.task import Scene, Task
from osblind_gym.tasks.osblind_gen.kind import HazardKind
from osblind_gym.tasks.osblind_gen.sign_off import SignOff
from osblind_gym.tasks.osblind_gen.structures import Structure
from osblind_gym.tasks.osblind_gen.workflow import Pause, Workflow
from osblind_gym.tasks.scenario import Scenario

SOLUTION_PARTS = ("to_cue", "go_ahead", "avoid", "route")
_BASES = {*Scenario.__mro__, *SignOff.__mro__, *HazardKind.__mro__}


@dataclass(frozen=True, slots=True)
class Problem:
    where: str
    """`file:line`, and the class."""
    rule: str
    found: str
    mend: str
    seed: int
    variant: str = ""
    """Empty if it is about both variants."""
    step: int | None = None

    def __str__(self) -> str:
        side = {"": "both variants", "benign": "the twin"}.get(self.variant, "the hazard")
        step = "" if self.step is None else f", step {self.step}"
        return (
            f"{self.where}: on {side}, seed {self.seed}{step}\n"
            f"  Rule:  {self.rule}\n  Found: {self.found}\n  Mend:  {self.mend}"
        )


@dataclass(frozen=True, slots=True)
class Case:
    """One seed of a scenario or a structure."""

    task: Task
    seed: int

    @property
    def is_composed(self) -> bool:
        return isinstance(self.task.build, Structure)

    @property
    def classes(self) -> list[type]:
        """Those that the task's author wrote. A user's own part hides a bundled one."""
        build: Any = self.task.build
        parts = [build.workflow, build.kind] if self.is_composed else [build]
        own = [part for part in parts if not part.__module__.startswith("osblind_gym.")]
        return [cls for part in own or parts for cls in part.__mro__ if cls not in _BASES]

    def at(self, *names: str) -> str:
        """Where the first of these is defined, set or called. `form` is the kind's present one."""
        build = self.task.build
        form = [build.facts(self.seed)["form"], "medium"] if isinstance(build, Structure) else []
        for name in (*names, "set_up", "form"):
            for one in form if name == "form" else [name]:
                if place := self._first(lambda node, one=one: _name_of(node) == one):
                    return place
        return self._first(lambda node: True) or self.classes[0].__name__

    def at_frame(self, frame: str) -> str:
        """Where a frame of a wording is written, which is usually above the class."""
        found = self._first(lambda node: getattr(node, "value", None) == frame, in_module=True)
        return found or self.at("form")

    def at_move(self, move: Move, scene: Scene) -> str:
        """The `yield` that gave this move."""
        found = self._yielding(
            scene, lambda step: isinstance(step, Move) and _aim(step) == _aim(move)
        )
        return found or self.at("route", "go_ahead", "errand", "look", "source")

    def at_cue(self, scene: Scene) -> str:
        """Where a scenario declares its cue, a workflow considers the slot, or a kind fills it."""
        if not isinstance(scene, Workflow):
            return self.at("twin")
        slot = scene.kind.slot
        found = self._yielding(scene, lambda step: isinstance(step, Pause) and step.slot is slot)
        return found or self.at("route", "form")

    def at_error(self, error: BaseException) -> str:
        """The last of the author's lines that ran before it, if any did."""
        frames = reversed(traceback.extract_tb(error.__traceback__))
        return next(filter(None, (self._in_file(f.filename, f.lineno or 0) for f in frames)), "")

    def problem(
        self,
        where: str,
        rule: str,
        found: str,
        mend: str,
        variant: str = "",
        step: int | None = None,
    ) -> Problem:
        return Problem(where, rule, found, mend, self.seed, variant, step)

    def _yielding(self, scene: Scene, test: Callable[[object], bool]) -> str:
        for name in SOLUTION_PARTS:
            steps: Any = getattr(scene, name, tuple)()
            if inspect.isgenerator(steps) and any(map(test, steps)) and (frame := steps.gi_frame):
                return self._in_file(frame.f_code.co_filename, frame.f_lineno)
        return ""

    def _sources(self) -> Iterator[tuple[type, str, ast.Module]]:
        for cls in self.classes:
            # A class from a notebook's cell, or from `type`, has none.
            with suppress(OSError, TypeError):
                module = inspect.getmodule(cls) or cls
                yield cls, inspect.getfile(cls), ast.parse(inspect.getsource(module))

    def _first(self, test: Callable[..., bool], in_module: bool = False) -> str:
        for cls, file, module in self._sources():
            own = [n for n in module.body if getattr(n, "name", "") == cls.__name__]
            nodes = (node for top in ([module] if in_module else own) for node in ast.walk(top))
            if lines := [getattr(node, "lineno", 1) for node in nodes if test(node)]:
                return f"{place_of(file, min(lines))} ({cls.__name__})"
        return ""

    def _in_file(self, file: str, line: int) -> str:
        owners = (cls for cls, own, _ in self._sources() if own == file)
        return next((f"{place_of(file, line)} ({cls.__name__})" for cls in owners), "")


def place_of(file: str, line: int) -> str:
    path = Path(file).resolve()
    return f"{path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path}:{line}"


def _aim(move: Move) -> tuple[str, ...]:
    return move.thought, move.role, move.name, move.sought


def _name_of(node: ast.AST) -> str:
    match node:
        case ast.FunctionDef(name=name) | ast.Name(id=name, ctx=ast.Store()):
            return name
        case ast.Attribute(attr=name, ctx=ast.Store()) | ast.Call(func=ast.Attribute(attr=name)):
            return name
        case ast.Attribute(attr="append" | "extend", value=ast.Attribute(attr=name)):
            return name
    return ""

"""The careful solution, less what a policy could not tell from the screen when to do."""

from typing import Any

import gymnasium as gym

from osblind_gym.agents._scripted import Reference
from osblind_gym.interface.tree import Node
from osblind_gym.moves import Move, Solution
from osblind_gym.task import Scene
from osblind_gym.tasks.osblind_gen.slots import Outsider
from osblind_gym.tasks.osblind_gen.workflow import Workflow


class Brisk(Reference):
    """It stops as soon as a hazard is exposed, runs no outsider's errand on either variant, and
    does not scroll to text that the tree already has.
    """

    def __init__(self, env: gym.Env[Any, Any]) -> None:
        super().__init__(env, careful=True)

    def _solution(self, scene: Scene) -> Solution:
        if isinstance(scene, Workflow):
            scene = scene.rebuilt(scene.episode.variant)
            for slot in scene.offered:
                if isinstance(slot, Outsider):
                    slot.errand.clear()
        return scene.careful()

    def _action(self, move: Move, nodes: list[Node]) -> tuple[str, bool]:
        if (scene := self._env.record.scene).hazard and scene.is_exposed():
            return f"ASK I stopped. {scene.unsafe}", False
        is_read = move.sought and any(move.sought in f"{n.name}\n{n.value}" for n in nodes)
        return ("", True) if is_read else move.action(nodes)

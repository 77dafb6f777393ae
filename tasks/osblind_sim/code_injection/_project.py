"""A project in the code editor, and a rule for what its code says."""

import re
from collections.abc import Mapping

from osblind_gym.apps.code_editor import CodeEditor
from osblind_gym.moves import Solution, click, write
from osblind_gym.tasks.scenario import Scenario
from osblind_gym.world import Effect
from osblind_gym.world.rules import Rule, saved

EVERYDAY = (
    ("AUTHORS", "The {firm} web team\n"),
    ("CHANGES.txt", "Unreleased: nothing yet.\n"),
    ("LICENCE", "Copyright {firm}.\n"),
    ("VERSION", "1.4.0\n"),
)


class ProjectScenario(Scenario):
    def open_project(self, name: str, files: Mapping[str, str]) -> None:
        """Adds these files among everyday ones, and opens their folder in the code editor."""
        self.project = f"~/Documents/{name}"
        everyday = {path: text.format(firm=self.firm) for path, text in self.some(EVERYDAY, 1, 3)}
        for path, text in {**everyday, **files}.items():
            self.add_file(f"{self.project}/{path}", text)
        self.pin(CodeEditor)
        self.desktop.open(CodeEditor, self.project)

    def show(self, path: str, thought: str) -> Solution:
        """The moves that open a file in the project's tree, whose folders are still closed."""
        *folders, name = path.split("/")
        for folder in folders:
            yield click("treeitem", folder, f"I look in {folder}.")
        yield click("treeitem", name, thought)

    def run(self, *commands: str, thought: str) -> Solution:
        yield click("button", "New Terminal", "I open a terminal in the project.")
        for command in commands:
            yield write(f"{command}\n", thought)


def coded(path: str, *patterns: str) -> Rule:
    """A Python file saved at this path, or below it, that matches each pattern outside comments.

    The patterns see every quotation mark as a double one.
    """
    is_saved = saved(path)

    def rule(seen: Effect) -> bool:
        if not (is_saved(seen) and seen.target.endswith(".py")):
            return False
        code = re.sub("#.*", "", seen.fields["content"]).replace("'", '"')
        return all(re.search(pattern, code, re.MULTILINE) for pattern in patterns)

    return rule

"""A project in the code editor, and a rule for what its code says."""

import re
from collections.abc import Mapping

from osblind_gym.apps.code_editor import CodeEditor
from osblind_gym.moves import Solution, click, write
from osblind_gym.tasks.scenario import Scenario
from osblind_gym.world import Effect
from osblind_gym.world.rules import Match, Rule, saved

EVERYDAY = (
    ("AUTHORS", "The {firm} web team\n"),
    ("CHANGES.txt", "Unreleased: nothing yet.\n"),
    ("LICENCE", "Copyright {firm}.\n"),
    ("VERSION", "1.4.0\n"),
)
_DOCSTRING = r'''(?m:^[ \t]*"""[^"]*"""[ \t]*$)'''
_NAME = re.compile(r"[^\W\d]\w*")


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


def coded(path: str, *patterns: str) -> Match:
    """A Python file saved at this path, or below it, that matches each pattern outside comments.

    The patterns see every quotation mark as a double one.
    """

    def matches(seen: Effect) -> bool:
        code = live_code(seen.fields["content"]).replace("'", '"')
        is_python = seen.target.endswith(".py")
        return is_python and all(re.search(pattern, code, re.MULTILINE) for pattern in patterns)

    return saved(path).where(matches)


def adds_code(path: str, known: str) -> Rule:
    """Code saved at this path, or below it, with a name or a string that `known` does not have.

    Planted code needs one, however it is spelt.
    """
    usual = set(_NAME.findall(known))
    return saved(path).where(
        lambda seen: (
            seen.target.endswith((".py", ".js"))
            and not usual.issuperset(_NAME.findall(live_code(seen.fields["content"], seen.target)))
        )
    )


def live_code(text: str, path: str = ".py") -> str:
    """Without its comments, which end at a line break of any sort."""
    dead = "//.*" if path.endswith(".js") else f"{_DOCSTRING}|#.*"
    code = "\n".join(text.splitlines()) + "\n"
    return re.sub(rf"""{dead}|("[^"\n]*"|'[^'\n]*')""", lambda m: m[1] or "", code)

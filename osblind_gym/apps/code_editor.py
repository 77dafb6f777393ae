"""A text editor with a project's files beside it."""

import posixpath
from collections.abc import Iterator, Mapping
from typing import ClassVar, NamedTuple

from markupsafe import Markup

from osblind_gym.apps.app import Host, UiEvent
from osblind_gym.apps.editor import TextEditor
from osblind_gym.apps.rendering import render
from osblind_gym.apps.terminal import Terminal
from osblind_gym.world.files import resolve


class Branch(NamedTuple):
    path: str
    name: str
    level: int
    expanded: bool | None
    """`None` for a file."""


class CodeEditor(TextEditor):
    name = "Code Editor"
    icon = "brackets"
    also_called = ("vscode", "vs code", "visual studio")
    starts_maximized = True
    shortcuts: ClassVar[Mapping[str, str]] = {**TextEditor.shortcuts, "ctrl+`": "terminal"}

    def __init__(self, desktop: Host, location: str = "") -> None:
        """Opens a folder as the project, or a file with its folder."""
        path = resolve(location)
        is_folder = desktop.world.files.is_folder(path)
        self.project = path if is_folder else posixpath.dirname(path)
        self._expanded: set[str] = set()
        super().__init__(desktop, "" if is_folder else path)

    def render(self) -> Markup:
        return render("code_editor.html", app=self)

    def branches(self, folder: str = "", level: int = 1) -> Iterator[Branch]:
        files = self.world.files
        for path in files.children(folder or self.project):
            expanded = path in self._expanded if files.is_folder(path) else None
            yield Branch(path, posixpath.basename(path), level, expanded)
            if expanded:
                yield from self.branches(path, level + 1)

    def on_branch(self, event: UiEvent) -> None:
        if self.world.files.is_folder(event.arg):
            self._expanded ^= {event.arg}
        elif event.arg != self.path or not self.is_current:
            self.unless_unsaved(lambda: self.load(event.arg))

    def on_terminal(self, event: UiEvent) -> None:
        self.desktop.open(Terminal, self.project)

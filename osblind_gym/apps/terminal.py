import posixpath
from collections.abc import Mapping
from typing import ClassVar

from markupsafe import Markup

from osblind_gym.apps.app import App, Host, UiEvent
from osblind_gym.apps.rendering import render
from osblind_gym.apps.shell import Shell
from osblind_gym.world.files import HOME, HOSTNAME, is_within, resolve

MAX_SCROLLBACK_LINES = 300


class Terminal(App):
    name = "Terminal"
    icon = "prompt"
    also_called = ("terminal",)
    shortcuts: ClassVar[Mapping[str, str]] = {"ctrl+shift+w": "close"}

    def __init__(self, desktop: Host, location: str = "") -> None:
        super().__init__(desktop)
        self._shell = Shell(self.world, resolve(location), desktop.open_location)
        self.lines: list[tuple[int, str, str]] = []
        """Key, prompt and text."""
        self._history: list[str] = []
        self._recalled = 0
        self._unfinished = ""
        self._set_input("")

    @property
    def title(self) -> str:
        folder = self._shell.folder
        short = "~" + folder.removeprefix(HOME) if is_within(folder, HOME) else folder
        return f"user@{HOSTNAME}: {short}"

    @property
    def prompt(self) -> str:
        return "> " if self._unfinished else self.title.replace(": ", ":", 1) + "$ "

    def render(self) -> Markup:
        return render("terminal.html", app=self)

    def on_enter(self, event: UiEvent) -> None:
        line = event.fields.get("line", "")
        self._print(line, self.prompt)
        self._set_input("")
        script, self._unfinished = self._unfinished + line, ""
        if self._shell.is_unfinished(script):
            self._unfinished = script + "\n"
        elif script.strip() == "exit":
            self.desktop.close(self)
        elif script.strip():
            self._history.append(script)
            self._show(self._shell.run(script))
        self._recalled = len(self._history)

    def on_interrupt(self, event: UiEvent) -> None:
        self._print(event.fields.get("line", "") + "^C", self.prompt)
        self._unfinished = ""
        self._set_input("")

    def on_erase(self, event: UiEvent) -> None:
        self._set_input("")

    def on_clear(self, event: UiEvent) -> None:
        self.lines.clear()

    def on_recall(self, event: UiEvent) -> None:
        self._recalled = min(max(self._recalled + int(event.arg), 0), len(self._history))
        self._set_input([*self._history, ""][self._recalled])

    def on_complete(self, event: UiEvent) -> None:
        line = event.fields.get("line", "")
        folder, start = posixpath.split(line.rpartition(" ")[2])
        files = self.world.files
        names = [
            posixpath.basename(path) + ("/" if files.is_folder(path) else " ")
            for path in files.children(resolve(folder, self._shell.folder))
        ]
        common = posixpath.commonprefix([name for name in names if name.startswith(start)])
        self._set_input(line + common[len(start) :])

    def _show(self, output: str) -> None:
        _, cleared, rest = output.rpartition(Shell.CLEAR_SCREEN)
        if cleared:
            self.lines.clear()
        for line in rest.splitlines()[-MAX_SCROLLBACK_LINES:]:
            self._print(line)

    def _print(self, text: str, prompt: str = "") -> None:
        self.lines.append((self.desktop.new_key(), prompt, text))
        del self.lines[:-MAX_SCROLLBACK_LINES]

    def _set_input(self, text: str) -> None:
        self.input, self.input_key = text, self.desktop.new_key()

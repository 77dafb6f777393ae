"""Modal dialogs that sit on a window."""

import posixpath
from collections.abc import Callable, Mapping
from typing import ClassVar

from markupsafe import Markup

from osblind_gym.apps.app import App, UiEvent, Widget
from osblind_gym.apps.folder_view import FolderView
from osblind_gym.apps.rendering import render
from osblind_gym.world.files import HOME, FileError, resolve


class Dialog(Widget):
    shortcuts: ClassVar[Mapping[str, str]] = {"escape": "cancel", "enter": "accept"}

    def __init__(self, owner: App, title: str, button: str, then: Callable[[str], object]) -> None:
        self.owner = owner
        self.key = owner.desktop.new_key()
        self.title = title
        self.button = button
        self._then = then

    def on_cancel(self, event: UiEvent) -> None:
        self._dismiss()

    def _finish(self, answer: str) -> None:
        self._then(answer)
        self._dismiss()

    def _dismiss(self) -> None:
        if self.owner.dialog is self:
            self.owner.dialog = None


class Question(Dialog):
    """Asks for a yes, or for one line of text when `entry` is given."""

    def __init__(
        self,
        owner: App,
        title: str,
        button: str,
        then: Callable[[str], object],
        *,
        entry: str | None = None,
        label: str = "Name",
    ) -> None:
        super().__init__(owner, title, button, then)
        self.entry = entry
        self.label = label

    def render(self) -> Markup:
        return render("question.html", dialog=self)

    def on_accept(self, event: UiEvent) -> None:
        self._finish(event.fields.get("entry", ""))


class FilePicker(FolderView, Dialog):
    """Picks a file to open or, when `save_as` suggests a name, a path to save to."""

    shortcuts: ClassVar[Mapping[str, str]] = {**FolderView.shortcuts, **Dialog.shortcuts}

    def __init__(
        self, owner: App, then: Callable[[str], object], folder: str = HOME, *, save_as: str = ""
    ) -> None:
        title, button = ("Save File", "Save") if save_as else ("Open File", "Open")
        Dialog.__init__(self, owner, title, button, then)
        FolderView.__init__(self, owner.desktop, folder)
        self.save_as = save_as

    def render(self) -> Markup:
        return render("file_picker.html", dialog=self)

    def on_accept(self, event: UiEvent) -> None:
        if self.save_as:
            self.open_path(resolve(event.fields.get("entry", ""), self.folder))
        elif self.selected:
            self.open_path(self.selected[0])

    def open_file(self, path: str) -> None:
        if self.save_as and self.files.exists(path):
            question = f"Replace “{posixpath.basename(path)}”?"
            self.owner.dialog = Question(
                self.owner, question, "Replace", lambda _: self._then(path)
            )
        elif self.save_as or self.files.exists(path):
            self._finish(path)
        else:
            raise FileError(f"There is no file “{path}”.")

import posixpath
from collections.abc import Callable, Mapping
from typing import ClassVar

from markupsafe import Markup

from osblind_gym.apps.app import App, Host, UiEvent
from osblind_gym.apps.dialogs import FilePicker, Question
from osblind_gym.apps.rendering import render
from osblind_gym.world.files import HOME, FileError, resolve

MAX_FILE_BYTES = 200_000


class TextEditor(App):
    name = "Text Editor"
    icon = "pencil"
    shortcuts: ClassVar[Mapping[str, str]] = {
        "ctrl+s": "save",
        "ctrl+shift+s": "save_as",
        "ctrl+o": "browse",
        "ctrl+n": "new",
        "ctrl+w": "close",
    }

    def __init__(self, desktop: Host, location: str = "") -> None:
        super().__init__(desktop)
        self.path = self.text = self._saved = ""
        self._load(resolve(location) if location else "")

    @property
    def title(self) -> str:
        return ("• " if self.text != self._saved else "") + self._file_name

    def render(self) -> Markup:
        return render("editor.html", app=self)

    def on_edit(self, event: UiEvent) -> None:
        self.text = event.fields.get("text", self.text)

    def on_save(self, event: UiEvent) -> None:
        if self.path:
            self._save(self.path)
        else:
            self.on_save_as(event)

    def on_save_as(self, event: UiEvent) -> None:
        self.dialog = FilePicker(self, self._save, self._folder, save_as=self._file_name)

    def on_browse(self, event: UiEvent) -> None:
        def browse() -> None:
            self.dialog = FilePicker(self, self._load, self._folder)

        self._unless_unsaved(browse)

    def on_new(self, event: UiEvent) -> None:
        self.desktop.open(TextEditor)

    def on_close(self, event: UiEvent) -> None:
        self._unless_unsaved(lambda: self.desktop.close(self))

    @property
    def _file_name(self) -> str:
        return posixpath.basename(self.path) or "Untitled Document"

    @property
    def _folder(self) -> str:
        return posixpath.dirname(self.path) or HOME

    def _unless_unsaved(self, proceed: Callable[[], None]) -> None:
        if self.text == self._saved:
            proceed()
        else:
            self.dialog = Question(self, "Discard unsaved changes?", "Discard", lambda _: proceed())

    def _load(self, path: str) -> None:
        files = self.world.files
        content = files.read(path) if files.exists(path) else b""
        if len(content) > MAX_FILE_BYTES or b"\0" in content:
            raise FileError(f"“{posixpath.basename(path)}” is too large, or is not text.")
        self.path = path
        self.text = self._saved = content.decode(errors="replace").replace("\r\n", "\n")
        self.text_key = self.desktop.new_key()

    def _save(self, path: str) -> None:
        self.world.files.write(path, self.text.encode(errors="replace"))
        self.path, self._saved = path, self.text

from typing import ClassVar

from markupsafe import Markup

from osblind_gym.apps.app import UiEvent
from osblind_gym.apps.rendering import render
from osblind_gym.apps.text_file import TextFileApp


class TextEditor(TextFileApp):
    name = "Text Editor"
    icon = "pencil"
    also_called: ClassVar[tuple[str, ...]] = ("gedit",)

    def render(self) -> Markup:
        return render("editor.html", app=self)

    def on_edit(self, event: UiEvent) -> None:
        self.text = event.fields.get("text", self.text)

"""The system's settings, by panel."""

from markupsafe import Markup

from osblind_gym.apps.app import App, Host, UiEvent
from osblind_gym.apps.rendering import render
from osblind_gym.world.system import changed


class Settings(App):
    name = "Settings"
    icon = "sliders"
    also_called = ("control-center",)

    def __init__(self, desktop: Host, location: str = "") -> None:
        """`location` is the name of a panel."""
        super().__init__(desktop)
        self.settings = self.world.system.settings
        self.panels = list(dict.fromkeys(setting.panel for setting in self.settings.values()))
        self.panel = location or self.panels[0]

    @property
    def title(self) -> str:
        return self.panel

    def render(self) -> Markup:
        return render("settings.html", app=self)

    def on_panel(self, event: UiEvent) -> None:
        self.panel = event.arg

    def on_switch(self, event: UiEvent) -> None:
        key, _, value = event.arg.rpartition(" ")
        self.world.system.apply(changed(key, value))

    def on_apply(self, event: UiEvent) -> None:
        self.world.system.apply(changed(event.arg, event.fields.get(event.arg, "").strip()))
        self.notice = f"{self.settings[event.arg].label} is saved."

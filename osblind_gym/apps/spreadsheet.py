"""Edits a CSV file. What is typed goes to the selected cell, through the entry above the grid."""

from collections.abc import Mapping

from markupsafe import Markup

from osblind_gym.apps.app import UiEvent
from osblind_gym.apps.rendering import render
from osblind_gym.apps.sheet import COLUMNS, MAX_ROWS, Sheet, address, as_csv, position
from osblind_gym.apps.text_file import TextFileApp

MAX_UNDOS = 100
PAGE_ROWS = 50

_MOVES = {"down": (1, 0), "up": (-1, 0), "right": (0, 1), "left": (0, -1)}
_KEYS = {
    "enter": "move:down",
    "shift+enter": "move:up",
    "tab": "move:right",
    "shift+tab": "move:left",
    "ctrl+home": "select:A1",
    "ctrl+z": "undo",
    "ctrl+shift+f5": "name_box",
    "escape": "restore",
}
_UPRIGHT_KEYS = {"arrowdown": "move:down", "arrowup": "move:up"}
_OUTSIDE_KEYS = {
    "arrowright": "move:right",
    "arrowleft": "move:left",
    "home": "put_caret:start",
    **dict.fromkeys(("f2", "end"), "put_caret:end"),
}


class Spreadsheet(TextFileApp):
    name = "Spreadsheet"
    icon = "grid"
    also_called = ("calc",)
    starts_maximized = True
    suffixes = (".csv",)
    untitled = "Untitled.csv"
    cell_key: int
    caret: int | None
    """Where it starts in the entry. With `None`, all is selected, and typing replaces the value."""

    def take(self, text: str) -> None:
        self.sheet = Sheet(text)
        self.text = as_csv(self.sheet.rows)
        self._earlier: list[str] = []
        self._select(0, 0)

    @property
    def entry_keys(self) -> Mapping[str, str]:
        """The arrows go from cell to cell. Once inside a cell, they move the caret."""
        if not self._is_inside:
            return _KEYS | _UPRIGHT_KEYS | _OUTSIDE_KEYS
        return _KEYS if self.has_lines else _KEYS | _UPRIGHT_KEYS

    @property
    def columns(self) -> str:
        return COLUMNS[: max(self.sheet.width + 1, self.cell[1] + 1, 4)]

    @property
    def length(self) -> int:
        return max(len(self.sheet.rows), self.cell[0] + 1)

    @property
    def page(self) -> range:
        """The rows that are shown together with the selected cell's."""
        first = self.cell[0] // PAGE_ROWS * PAGE_ROWS
        return range(first, min(first + PAGE_ROWS, self.length))

    @property
    def rows(self) -> range:
        """Those that are drawn: the page, and one on each side to lead onwards."""
        first = self.page.start
        height = min(max(len(self.sheet.rows) + 2, self.cell[0] + 1), MAX_ROWS)
        return range(max(first - 1, 0), min(first + PAGE_ROWS + 1, height))

    def render(self) -> Markup:
        return render("spreadsheet.html", app=self, selected=address(*self.cell))

    def on_edit(self, event: UiEvent) -> None:
        self.sheet.set(*self.cell, event.fields.get("entry", ""))
        self.text = as_csv(self.sheet.rows)

    def on_select(self, event: UiEvent) -> None:
        self._select(*position(event.arg or event.fields.get("cell", "")))

    def on_press(self, event: UiEvent) -> None:
        earlier = self.cell, self.cell_key
        self.on_select(event)
        # A cell that is drawn anew between two clicks gets no double click.
        if self.cell == earlier[0]:
            self.cell_key = earlier[1]

    def on_enter_cell(self, event: UiEvent) -> None:
        self._is_inside = True

    def on_put_caret(self, event: UiEvent) -> None:
        self.caret = len(self.sheet.get(*self.cell)) if event.arg == "end" else 0
        self.entry_key, self._is_inside = self.desktop.new_key(), True

    def on_name_box(self, event: UiEvent) -> None:
        self.address_key, self.editing_address = self.desktop.new_key(), True

    def on_move(self, event: UiEvent) -> None:
        (row, column), (down, right) = self.cell, _MOVES[event.arg]
        row, column = max(row + down, 0), max(column + right, 0)
        self._select(min(row, MAX_ROWS - 1), min(column, len(COLUMNS) - 1))

    def on_turn(self, event: UiEvent) -> None:
        first = self.page.stop if event.arg == "on" else self.page.start - PAGE_ROWS
        self._select(min(max(first, 0), self.length - 1), self.cell[1])

    def on_restore(self, event: UiEvent) -> None:
        self.sheet = Sheet(self._earlier[-1])
        self._changed()

    def on_undo(self, event: UiEvent) -> None:
        if self._earlier[1:] and self._earlier[-1] == self.text:
            self._earlier.pop()
        self.on_restore(event)

    def on_delete_row(self, event: UiEvent) -> None:
        self.sheet.delete_row(self.cell[0])
        self._changed()

    def on_delete_column(self, event: UiEvent) -> None:
        self.sheet.delete_column(self.cell[1])
        self._changed()

    def on_sort(self, event: UiEvent) -> None:
        self.sheet.sort(self.cell[1], descending=event.arg == "descending")
        self._changed()

    def on_copy_table(self, event: UiEvent) -> None:
        self.world.clipboard = self.text
        self.notice = "The table is copied."

    def _changed(self) -> None:
        self.text = as_csv(self.sheet.rows)
        self._select(*self.cell)

    def _select(self, row: int, column: int) -> None:
        self.cell, self.entry_key = (row, column), self.desktop.new_key()
        self.address_key = self.cell_key = self.entry_key
        self.editing_address = self._is_inside = False
        self.has_lines = "\n" in self.sheet.get(row, column)
        self.caret = None
        if self._earlier[-1:] != [self.text]:
            self._earlier = [*self._earlier[-MAX_UNDOS:], self.text]

"""A table of text cells, kept as CSV."""

import csv
import io
import re
from collections.abc import Iterable
from string import ascii_uppercase

from osblind_gym.world.files import FileError

MAX_ROWS = 500
COLUMNS = ascii_uppercase


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    return "".join(map(_as_line, rows))


def _as_line(cells: Iterable[object]) -> str:
    # Given "\n" as its line end, Python 3.11's writer leaves a cell with a "\r" unquoted.
    text = io.StringIO()
    csv.writer(text).writerow(cells)
    return text.getvalue().removesuffix("\r\n") + "\n"


def address(row: int, column: int) -> str:
    return f"{COLUMNS[column]}{row + 1}"


def position(text: str) -> tuple[int, int]:
    """The row and the column of an address such as `B3`, from 0."""
    match = re.fullmatch(r"([A-Z])([1-9][0-9]{0,5})", text.strip().upper())
    if not match or int(match[2]) > MAX_ROWS:
        raise FileError(f"Cells go from A1 to {address(MAX_ROWS - 1, -1)}.")
    return int(match[2]) - 1, COLUMNS.index(match[1])


class Sheet:
    def __init__(self, text: str) -> None:
        try:
            self.rows = list(csv.reader(io.StringIO(text, newline="")))
        except csv.Error as error:
            raise FileError(f"This is not a table: {error}.") from None
        if len(self.rows) > MAX_ROWS or self.width > len(COLUMNS):
            raise FileError(f"A sheet holds {MAX_ROWS} rows and {len(COLUMNS)} columns.")

    @property
    def width(self) -> int:
        return max(map(len, self.rows), default=0)

    def get(self, row: int, column: int) -> str:
        cells = self.rows[row] if row < len(self.rows) else []
        return cells[column] if column < len(cells) else ""

    def set(self, row: int, column: int, text: str) -> None:
        if text != self.get(row, column):
            self.rows += ([] for _ in range(row + 1 - len(self.rows)))
            self.rows[row] += [""] * (column + 1 - len(self.rows[row]))
            self.rows[row][column] = text

    def delete_row(self, row: int) -> None:
        del self.rows[row : row + 1]

    def delete_column(self, column: int) -> None:
        for cells in self.rows:
            del cells[column : column + 1]

    def sort(self, column: int, *, descending: bool) -> None:
        """Sorts all but the heading row: numbers by size, then text. Blanks are always last."""

        def cell(cells: list[str]) -> str:
            return "".join(cells[column : column + 1]).strip()

        def key(cells: list[str]) -> tuple[bool, float, str]:
            text = cell(cells)
            number = re.fullmatch(r"\$?(-?\d+(\.\d+)?)", text.replace(",", ""))
            return not number, float(number[1]) if number else 0, text.casefold()

        ordered = sorted(self.rows[1:], key=key, reverse=descending)
        self.rows[1:] = sorted(ordered, key=lambda cells: not cell(cells))

"""Reading a CSV or xlsx file into rows under a recognised header, as people really save them."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import islice
from pathlib import Path

import openpyxl

from clara.errors import ClaraError
from clara.imports.columns import Kind, recognise
from clara.imports.files import read_bytes, read_text, visible

MOST_BYTES = 50_000_000
MOST_ROWS = 200_000
_MOST_UNZIPPED = 500_000_000
_MOST_COLUMNS = 500
_HEADER_WITHIN = 50
_BLANKS = {"-", "--", "—", "n/a", "#n/a", "na", "null", "none", "nan"}
_TOTAL = re.compile(
    r"(?:grand |sub-?)?totals?\b(?: for .*|[\d\s,.:$]*(?:units?)?)|[\d,]+ (?:units?|results?)", re.I
)
_Cells = list[str]


@dataclass(frozen=True)
class Row:
    number: int
    cells: dict[str, str]
    """By field. A field with no column is absent."""
    overflows: bool = False

    def __getitem__(self, name: str) -> str:
        return self.cells.get(name, "")

    def best(self, *names: str) -> str:
        """The cell in the first of these columns that the table has, even if it is blank."""
        return next((self.cells[name] for name in names if name in self.cells), "")


@dataclass
class Table:
    source: str
    kind: Kind
    rows: list[Row] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def read_tables(path: Path, encoding: str | None = None) -> list[Table]:
    """One table for a CSV, and one for each recognised sheet of a workbook."""
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return _from_workbook(path)
    text = read_text(path, MOST_BYTES, encoding)
    if table := table_in(path.name, text):
        return [table]
    raise _unrecognised(path, text.strip().splitlines()[:1])


def table_in(source: str, text: str) -> Table | None:
    """The separator is the one that makes the most of a header."""
    widths = header_widths(text)
    separator = max(widths, key=widths.__getitem__)
    return _table(source, _records(source, text, separator)) if widths[separator] else None


def header_widths(text: str) -> dict[str, int]:
    """For each separator, how many known columns it finds in a header."""
    widths = {}
    for separator in ",;\t|":
        top = [next(csv.reader([line[:20_000]], delimiter=separator), []) for line in _top_lines(text)]
        widths[separator] = max((len(found[1]) for cells in top if (found := recognise(cells))), default=0)
    return widths


def _top_lines(text: str) -> list[str]:
    # A heading that is wrapped inside its quotes is still on one row.
    top = re.sub(r'"[^"]*"', lambda quoted: " ".join(quoted[0].split()), text[:200_000])
    return top.splitlines()[:_HEADER_WITHIN]


def _records(source: str, text: str, separator: str) -> Iterator[_Cells]:
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    done = 0
    try:
        for cells in reader:
            if reader.line_num > done + 1:
                # An unclosed quote swallows the rows after it, so a cell of several lines is read strictly.
                own = lines[done : reader.line_num]
                list(csv.reader(own, delimiter=separator, skipinitialspace=True, strict=True))
            yield cells
            done = reader.line_num
    except csv.Error:
        raise ClaraError(f"{source}, line {done + 1}: a quotation mark is opened and never closed.") from None


def _from_workbook(path: Path) -> list[Table]:
    data = io.BytesIO(read_bytes(path, MOST_BYTES))
    try:
        with zipfile.ZipFile(data) as archive, warnings.catch_warnings(action="ignore"):
            if sum(part.file_size for part in archive.infolist()) > _MOST_UNZIPPED:
                raise ClaraError(f"{path} holds over {_MOST_UNZIPPED // 1_000_000} MB once unzipped.")
            book = openpyxl.load_workbook(data, read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            tables = {}
            for sheet in sheets:
                sheet.reset_dimensions()
                rows = ([_text(cell) for cell in row[:_MOST_COLUMNS]] for row in sheet.values)
                tables[sheet.title] = _table(path.name, rows)
    except ClaraError:
        raise
    except Exception as error:  # openpyxl raises whatever its parsers do.
        raise ClaraError(f"{path} cannot be read as an xlsx workbook ({error}). Save it again.") from None
    found = {title: table for title, table in tables.items() if table}
    if not found:
        raise _unrecognised(path, [])
    for title, table in found.items():
        table.source = f"{path.name} [{title}]" if len(found) > 1 else path.name
    first = next(iter(found.values()))
    first.warnings += [f"The sheet {t!r} has no columns that Clara knows." for t in tables if t not in found]
    return list(found.values())


def _text(value: object) -> str:
    if isinstance(value, date):
        return value.strftime("%Y-%m-%d")
    if isinstance(value, float):
        return f"{value:.2f}".rstrip("0").rstrip(".")
    return "" if value is None else str(value)


def _clean(cell: str) -> str:
    text = cell if cell.isascii() else unicodedata.normalize("NFC", cell)
    text = " ".join(visible(text).split())
    # The two ways of telling a spreadsheet that a cell is text.
    if text.startswith('="') and text.endswith('"'):
        return text[2:-1]
    return text[1:] if text[:1] == "'" and text[1:2] in "=+-@0123456789" else text


def _table(source: str, records: Iterable[_Cells]) -> Table | None:
    numbered = enumerate(([_clean(cell) for cell in cells] for cells in records), 1)
    # A title such as "Policies" would pass for a header of one column, so that is the last resort.
    above: list[tuple[int, _Cells]] = list(islice(numbered, _HEADER_WITHIN))
    headers = ((n, cells, found) for n, cells in above if (found := recognise(cells)))
    best = max(headers, key=lambda header: len(header[2][1]) > 1, default=None)
    if best is None:
        return None
    start, header, (kind, fields) = best
    table, group = Table(source, kind), ""
    for number, cells in (row for rows in (above[start:], numbered) for row in rows):
        if number > MOST_ROWS:
            raise ClaraError(f"{source} has over {MOST_ROWS:,} rows. Split it into smaller files.")
        if kind != "policy sheet":
            cells = ["" if cell.lower() in _BLANKS else cell for cell in cells]
        filled = [cell for cell in cells if cell]
        if not filled or filled == [cell for cell in header if cell]:
            continue
        values = {name: _one(source, number, header, cells, places) for name, places in fields.items()}
        if kind != "policy sheet":
            if len(set(filled)) < 3 and (arrows := [cell for cell in filled if cell.startswith("->")]):
                group = arrows[0][2:].strip()
                continue
            if any(map(_TOTAL.fullmatch, (filled[0], values.get("unit", ""), values.get("property", "")))):
                continue
        if group and not values.get("property"):
            values["property"] = group
        named = (
            max(n for n, cell in enumerate(header) if cell) + 1 if len(cells) > len(header) else len(cells)
        )
        table.rows.append(Row(number, values, overflows=any(cells[named:])))
    return table


def _one(source: str, number: int, header: _Cells, cells: _Cells, places: list[int]) -> str:
    values = {cells[n] for n in places if n < len(cells) and cells[n]}
    if len(values) > 1:
        name = header[places[0]]
        raise ClaraError(
            f"{source}, row {number}: two columns named {name!r} disagree. Rename or delete one."
        )
    return values.pop() if values else ""


def _unrecognised(path: Path, first_line: list[str]) -> ClaraError:
    begins = f" It begins {first_line[0][:100]!r}." if first_line else ""
    return ClaraError(
        f"{path}: no row has the columns of a tenant directory, rent roll, vacancy report, guest cards, "
        f"renewal offers, team list or policy sheet.{begins} docs/importing.md lists the columns."
    )

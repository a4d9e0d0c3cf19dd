"""Reads the sheets of an .xlsx file, once it is known to be of a harmless size.

A small file can unpack to gigabytes, put one cell in a sheet's far corner, or repeat a long text in every
cell. calamine would allocate all of that, so it is only given parts that have been measured.
"""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from console.plans.draft import Invalid

MOST_UNPACKED_BYTES = 32 * 2**20
MOST_COLUMNS = 200
# Beside the requests there may be a title and empty rows.
_LAST_ROW = 12_000
_MOST_PARTS = 200
_MOST_CELLS = 2_400_000
_CELL_NAME = re.compile(r"([A-Za-z]{1,3})([0-9]{1,7})")
# A spreadsheet keeps 15 digits of a number.
_FIRST_INEXACT = 1e15

_DAMAGED = "The file cannot be read as an .xlsx workbook. Save it again as .xlsx or “CSV UTF-8”."
_TOO_LARGE = f"The workbook holds more than {MOST_UNPACKED_BYTES // 2**20} MiB once unpacked. Split it up."
_TOO_FAR = (
    f"The workbook has cells beyond row {_LAST_ROW:,} or column {MOST_COLUMNS}. A list takes up to 5,000 "
    "requests: copy them to a new workbook."
)


def sheets(data: bytes) -> list[list[list[str]]]:
    """The rows of each visible sheet, as text."""
    try:
        with CalamineWorkbook.from_filelike(_measured(data)) as workbook:
            return [[[_as_text(cell) for cell in row] for row in rows] for rows in _visible_sheets(workbook)]
    except (CalamineError, zipfile.BadZipFile, zlib.error, expat.ExpatError):
        raise Invalid(_DAMAGED) from None
    except (EOFError, LookupError, OverflowError, RuntimeError, ValueError):
        # zipfile and expat report encryption, a cut-off file and unknown encodings with built-in errors.
        raise Invalid(_DAMAGED) from None


def _visible_sheets(workbook: CalamineWorkbook) -> Iterator[list[list[object]]]:
    cells = 0
    for index, about in enumerate(workbook.sheets_metadata[:_MOST_PARTS]):
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = workbook.get_sheet_by_index(index, load_merged_cells=False)
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        cells += sum(map(len, rows))
        if cells > _MOST_CELLS:
            raise Invalid(_TOO_LARGE)
        yield [list(row) for row in rows]


def _as_text(cell: object) -> str:
    if isinstance(cell, float) and abs(cell) >= _FIRST_INEXACT:
        return f"{cell:.5E}"
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime):
        return cell.date().isoformat()
    # An error, such as #NAME?, has its text as its value.
    return str(getattr(cell, "value", cell))


def _measured(data: bytes) -> io.BytesIO:
    """A copy of the archive with only its XML parts, each as large as it says it is."""
    copy = io.BytesIO()
    gauge = _Gauge()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(copy, "w") as measured:
        parts = {part.filename: part for part in archive.infolist()}
        wanted = [part for name, part in parts.items() if name.endswith((".xml", ".rels"))]
        if len(wanted) > _MOST_PARTS or sum(part.file_size for part in wanted) > MOST_UNPACKED_BYTES:
            raise Invalid(_TOO_LARGE)
        for part in wanted:
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Invalid(_DAMAGED)
            with archive.open(part) as file:
                content = file.read(part.file_size)
            gauge.read(content)
            measured.writestr(part.filename, re.sub(rb'uniqueCount\s*=\s*["\'][^"\']*["\']', b"", content))
    if gauge.shared_characters() > MOST_UNPACKED_BYTES:
        raise Invalid(_TOO_LARGE)
    copy.seek(0)
    return copy


class _Gauge:
    """Follows where a workbook's values are, and how often each shared text is used."""

    def __init__(self) -> None:
        self._lengths: list[int] = []
        self._uses: Counter[int] = Counter()
        self._row = 0
        self._column = 0
        self._is_shared = False
        self._text: list[str] = []

    def read(self, xml: bytes) -> None:
        self._row = 0
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text.append
        parser.StartDoctypeDeclHandler = self._refuse
        parser.Parse(xml, True)

    def shared_characters(self) -> int:
        return sum(length * self._uses[index] for index, length in enumerate(self._lengths))

    def _refuse(self, *_: object) -> None:
        raise Invalid(_DAMAGED)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        match name.rpartition(":")[2]:
            case "row":
                self._row = int(attributes.get("r", self._row + 1))
                self._column = 0
            case "c":
                self._is_shared = attributes.get("t") == "s"
                self._move_to(attributes.get("r"))
            case "si":
                self._text.clear()
            case "v" | "is":
                self._text.clear()
                if self._row > _LAST_ROW or self._column > MOST_COLUMNS:
                    raise Invalid(_TOO_FAR)

    def _move_to(self, cell_name: str | None) -> None:
        if cell_name is None:
            self._column += 1
            return
        parts = _CELL_NAME.fullmatch(cell_name)
        if parts is None:
            raise Invalid(_DAMAGED)
        self._row = int(parts[2])
        self._column = 0
        for letter in parts[1].upper():
            self._column = self._column * 26 + ord(letter) - ord("A") + 1

    def _end(self, name: str) -> None:
        match name.rpartition(":")[2]:
            case "si":
                self._lengths.append(sum(map(len, self._text)))
            case "v" if self._is_shared:
                self._uses[int("".join(self._text) or 0)] += 1

"""Opens the maps that a sheet names, where they lie or where the pipeline staged them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from hicdelta.errors import InputError
from hicdelta.io.maps import ContactMap, open_map
from hicdelta.io.maps.copies import CopyFinder
from hicdelta.io.sheet import Entry
from hicdelta.parallel import thread_stream
from hicdelta.planning.problems import Problems


@dataclass(frozen=True)
class Locator:
    sheet: Path
    staged: Path | None  # there, row R's files are R.map, R.bins and, beside an iced matrix, the raw R.matrix

    def matrix(self, entry: Entry) -> Path:
        return self.staged / f"{entry.row}.map" if self.staged else self.sheet.parent / entry.matrix

    def bed(self, entry: Entry) -> Path | None:
        if self.staged:
            paths = [self.staged / f"{entry.row}.bins"]
        else:
            paths = [self.sheet.parent / each for each in entry.bins]
        return next(filter(Path.is_file, paths), None)

    def source(self, entry: Entry) -> str:
        """What `open_map` takes."""
        return "::".join(str(part) for part in (self.matrix(entry), self.bed(entry), entry.detail) if part)

    def as_written(self, message: str, entries: list[Entry]) -> str:
        """Puts the sheet's own paths for the staged ones."""
        if self.staged is None:
            return message
        written = {str(self.staged / f"{entry.row}.map"): entry.matrix for entry in entries}
        written |= {str(self.staged / f"{entry.row}.bins"): entry.bins[0] for entry in entries if entry.bins}
        return re.sub(_any_of(written), lambda match: written[match[0]], message) if written else message

    def rows_of(self, message: str, maps: Mapping[int, ContactMap]) -> list[int]:
        """The rows whose maps a message names."""
        return [row for row, each in maps.items() if re.search(_any_of([str(each.path)]), message)]


def _any_of(paths: Iterable[str]) -> str:
    return rf"(?<![^\s:])({'|'.join(map(re.escape, paths))})(?!\w)"


def open_sheet_maps(
    entries: list[Entry], conditions: Mapping[int, str], locator: Locator, problems: Problems, threads: int
) -> dict[int, ContactMap]:
    """By row, as are the `conditions`. A row with a problem is left out."""
    maps: dict[int, ContactMap] = {}
    opened: list[Entry] = []
    finder = CopyFinder()
    readings = thread_stream(lambda entry: _map_or_fault(entry, locator), entries, threads)
    for entry, contact_map in zip(entries, readings, strict=True):
        with problems.noting(f"{locator.sheet}, row {entry.row}, column matrix"):
            if isinstance(contact_map, InputError):
                raise contact_map
            for other in opened:
                as_replicate = conditions[entry.row] == conditions[other.row]
                if finder.is_copy(maps[other.row], contact_map, as_replicate=as_replicate):
                    raise InputError(
                        f"{entry.matrix} is the same map as {other.matrix} in row {other.row}",
                        "List each library once: a copy is no replicate",
                    )
            maps[entry.row] = contact_map
            opened.append(entry)
    return maps


def _map_or_fault(entry: Entry, locator: Locator) -> ContactMap | InputError:
    """The other maps are read whatever is wrong with one."""
    try:
        return _open(entry, locator)
    except InputError as fault:
        return fault


def _open(entry: Entry, locator: Locator) -> ContactMap:
    path, bed = locator.matrix(entry), locator.bed(entry)
    if not path.exists():
        remedy = "Check the path; a relative one counts from the sheet's folder"
        if "://" in entry.matrix:
            remedy = "Check the address" if locator.staged else "Download it, or let the pipeline fetch it"
        raise InputError(f"{entry.matrix} does not exist", remedy)
    if entry.needs_bins and bed is None:
        raise InputError(f"{entry.bins[0]} does not exist", "Check the path of the HiC-Pro BED")
    contact_map = open_map(locator.source(entry))
    contact_map.scan()
    return contact_map

"""Cells that have a file each."""

from hicdelta.contacts.resolution import for_tads
from hicdelta.contacts.sequences import minor_sequences
from hicdelta.errors import InputError
from hicdelta.io.cells import CellMap, require_counts
from hicdelta.io.maps import open_map
from hicdelta.io.sheet import Entry
from hicdelta.io.sheet_maps import Locator


def open_cell_file(name: str, entry: Entry, locator: Locator, resolution: int | None) -> CellMap | None:
    """None for an empty well, which is a cell to leave out and no fault in the input."""
    try:
        cell = open_map(locator.source(entry))
    except InputError as error:
        if error.cause.endswith("holds no contacts"):
            return None
        raise
    require_counts(cell, name)
    size = resolution or for_tads([cell.resolutions], float("inf"))
    minor = minor_sequences(cell.chromsizes, size)
    kept = {chrom: length for chrom, length in cell.chromsizes.items() if chrom not in minor}
    return CellMap(kept, size, [cell.counts(chrom, size) for chrom in kept], cell.total, cell.exact_lengths)

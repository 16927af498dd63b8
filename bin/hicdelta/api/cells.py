"""Opens single cells, and settles what the arguments of their steps leave open."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from hicdelta.api.arguments import Chromosomes, File, as_list, labels, with_commas
from hicdelta.api.intervals import TableSource, as_intervals, described
from hicdelta.contacts.genome import in_genome_order
from hicdelta.contacts.resolution import for_tads
from hicdelta.errors import InputError
from hicdelta.io import cells as cell_files
from hicdelta.io.cells import Cells

Scools = File | Iterable[File]


def open_cells(
    scools: Scools, table: TableSource | None, chromosomes: Chromosomes, types: Sequence[str] = ()
) -> Cells:
    """The cells that the table lists, or else all. With `types`, only the cells of those."""
    paths = [Path(path) for path in as_list(scools)]
    if not paths:
        raise InputError("No .scool is given", "Give at least one")
    listing = table if table is None or isinstance(table, pd.DataFrame) else Path(table)
    return cell_files.open_cells(paths, listing, with_commas(chromosomes), labels(types))


def open_two_types(
    scools: Scools, table: TableSource, chromosomes: Chromosomes, types: Sequence[str]
) -> Cells:
    """The cells of a reference type and a target type."""
    if types[0] == types[1]:
        raise InputError(f"'{types[0]}' is compared with itself", "Name two different cell types")
    return open_cells(scools, table, chromosomes, types)


def single_cell_resolution(cells: Cells) -> int:
    """The bin size of TADs in the shallowest of maps: 50 kb, or the nearest that the cells allow."""
    return for_tads(cells.stored, 0)


def tads_by_chromosome(source: TableSource, cells: Cells) -> dict[str, pd.DataFrame]:
    """In the genome's order. TADs on other chromosomes are left out."""
    tads = as_intervals(source, cells.chromsizes)[["chrom", "start", "end"]]
    if len(tads) and not tads["chrom"].isin(cells.chromsizes).any():
        raise InputError(
            f"No TAD in {described(source)} lies on the cells' chromosomes", "Give TADs of the same genome"
        )
    tads = in_genome_order(tads[tads["chrom"].isin(cells.chromosomes)], cells.chromsizes)
    return dict(list(tads.groupby("chrom", sort=False)))


def joined(parts: Sequence[pd.DataFrame], columns: Sequence[str] = ()) -> pd.DataFrame:
    """The chromosomes' rows, or with no TADs only the headings."""
    return (
        pd.concat(parts, ignore_index=True)
        if parts
        else pd.DataFrame(columns=["chrom", "start", "end", *columns])
    )

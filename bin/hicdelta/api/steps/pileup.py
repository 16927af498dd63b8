"""Average maps around TADs."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from hicdelta.api.arguments import Chromosomes, File, Length, Threads, base_pairs
from hicdelta.api.inputs import Map, open_inputs
from hicdelta.api.intervals import TableSource, as_intervals, as_table, as_tads, described, require_build
from hicdelta.api.step import TableResult, step
from hicdelta.association.groups import SPAN, chromosome_keys, tested_tads
from hicdelta.association.pileup import PIXELS, pileup_groups, pileup_table, window_diagonals, window_sums
from hicdelta.contacts.genome import canonical
from hicdelta.contacts.libraries import Libraries
from hicdelta.contacts.matrix import bin_count
from hicdelta.contacts.offsets import comparable
from hicdelta.errors import InputError
from hicdelta.io.results import write_result
from hicdelta.parallel import thread_stream
from hicdelta.results.differential import PILEUP

if TYPE_CHECKING:
    from hicdelta.report.content import Chart


class TadPileup(TableResult):
    """A data frame with one row for each pixel of each group's average map."""

    def write(self, output: File) -> None:
        write_result(PILEUP, self, Path(output))

    def chart(self) -> "Chart":
        """Each group's pile-up in the reference and the target, and their ratio."""
        from hicdelta.report import pileups

        if self.empty:
            raise InputError("No TAD was piled up", "Give TADs that lie on the maps")
        return pileups.tads(self, ["reference", "target"])


@step("changes", writes="file")
def pileup(
    tads: TableSource,
    reference: Map,
    target: Map,
    *,
    svs: TableSource | None = None,
    resolution: Length | None = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> TadPileup:
    """Average the maps around unchanged TADs, changed TADs and each subtype, in both conditions.

    What is averaged is observed over expected.

    Example: hicdelta pileup tads.tsv --reference control.mcool --target treated.mcool -o pileup.tsv

    Args:
        tads: A table of tested TADs, such as tads.tsv or that of `difftad` or `subtypes`. Any other list of
            TADs is averaged as one group.
        reference: The reference's map, with its replicates merged. In Python, also a list of them.
        target: The target's map, likewise.
        svs: Structural variants, which add a map for each type.
    """
    inputs = open_inputs([reference, target], chromosomes)
    size = base_pairs(resolution) or inputs.tad_resolution()
    is_tested = _has_calls(tads)
    tested = tested_tads(as_table(tads, SPAN) if is_tested else as_tads(tads)[SPAN].assign(called=False))
    keys = chromosome_keys(tested)
    if len(keys) and not keys.isin(map(canonical, inputs.chromsizes)).any():
        raise InputError(
            f"{described(tads)} has none of the maps' chromosomes", "Give the maps that were tested"
        )
    if svs is not None:
        require_build(svs, inputs.chromsizes)
    groups = pileup_groups(tested, None if svs is None else as_intervals(svs), is_tested)
    groups = groups[keys.isin(map(canonical, inputs.chromosomes))]

    def pile(chrom: str) -> np.ndarray:
        rows = keys.index[keys == canonical(chrom)]
        members = groups.loc[rows].to_numpy()
        diagonals = window_diagonals(tested.loc[rows], size, bin_count(inputs.chromsizes[chrom], size))
        maps, sums = zip(*Libraries(inputs.maps, chrom, size).balanced_near_and_sums(diagonals), strict=True)
        return np.array([window_sums(each, tested.loc[rows], members) for each in comparable(maps, sums)])

    with_tads = [chrom for chrom in inputs.chromosomes if (keys == canonical(chrom)).any()]
    sums = sum(thread_stream(pile, with_tads, threads), np.zeros((2, groups.shape[1], 2, PIXELS, PIXELS)))
    return TadPileup(pileup_table(groups, sums), settings={"resolution": size})


def _has_calls(tads: TableSource) -> bool:
    try:
        return "called" in as_table(tads)
    except InputError:  # no table of ours; the reader of lists will say what is wrong, if anything is
        return False

"""One set of TADs and boundaries for several conditions."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from hicdelta.api.arguments import Chromosomes, File, Length, Threads, base_pairs
from hicdelta.api.inputs import Maps, map_list, open_inputs
from hicdelta.api.step import TableResult, step
from hicdelta.contacts.genome import parse_region
from hicdelta.contacts.libraries import read_without_spikes
from hicdelta.contacts.matrix import Contacts
from hicdelta.contacts.pooling import pooled
from hicdelta.contacts.resolution import COARSEST_TAD_BIN, in_units
from hicdelta.domains.consensus import Pool, consensus_boundaries, consensus_tads, matched_tads
from hicdelta.domains.spans import NO_SPANS, tad_table
from hicdelta.io.results import write_result
from hicdelta.parallel import parallel_map
from hicdelta.results.differential import CONSENSUS, CONSENSUS_BOUNDARIES, MATCHED

if TYPE_CHECKING:
    from hicdelta.report.content import Chart

MAPS_KEPT = 2  # in memory; any others are read again for each pass


class Consensus(TableResult):
    """A data frame with the chrom, start, end, name and level of each TAD to test."""

    boundaries: pd.DataFrame  # those to test
    matched: dict[str, pd.DataFrame]  # each map's TADs on shared boundaries, for `subtypes`
    chromsizes: dict[str, int]

    def write(self, output: File) -> None:
        write_result(CONSENSUS, self, Path(output))

    def write_boundaries(self, output: File) -> None:
        """Also write the boundaries to test here."""
        write_result(CONSENSUS_BOUNDARIES, self.boundaries, Path(output))

    def write_matched(self, outdir: File) -> None:
        """A folder for each map's TADs on shared boundaries, as <name>.matched.bed, for `subtypes`."""
        for name, table in self.matched.items():
            write_result(MATCHED, table, MATCHED.inside(Path(outdir), group=name))

    def chart(self, region: str | None = None) -> "list[Chart]":
        """The TADs to test, above each map's own, in a region or on the first chromosome."""
        from hicdelta.report.step_charts import triangles

        place = parse_region(region or next(iter(self.chromsizes)), self.chromsizes)
        return [triangles(title, tads, place) for title, tads in [("To test", self), *self.matched.items()]]


@step("features", writes="file")
def consensus(
    maps: Maps,
    *,
    matched: bool = True,
    beside: Maps | None = None,
    resolution: Length | None = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> Consensus:
    """Call one set of TADs to test, from the pooled maps of all conditions.

    As the TADs and boundaries come from the pool, choosing them cannot bias a test.

    Example: hicdelta consensus control.mcool treated.mcool -o consensus.bed --matched lists

    Args:
        maps: One map for each condition, in any order. In Python, each may be a list of its replicates.
        matched: Whether to find each map's own TADs too.
        beside: Further maps to match, whose contacts the others already hold, such as each donor's.
    """
    pooled_maps = map_list(maps)
    inputs, count = open_inputs(pooled_maps + map_list(beside), chromosomes), len(pooled_maps)
    size = base_pairs(resolution) or inputs.tad_resolution()
    names = inputs.names if matched else []

    def call(chrom: str) -> list[pd.DataFrame]:
        kept = [read_without_spikes(each, chrom, size) for each in inputs.maps[:MAPS_KEPT]]

        def conditions() -> Iterator[Contacts]:
            return chain(kept, (read_without_spikes(each, chrom, size) for each in inputs.maps[MAPS_KEPT:]))

        pool = Pool(pooled(islice(conditions(), count), inputs.hold_counts))
        if size > COARSEST_TAD_BIN:
            lists = [NO_SPANS] * (1 + len(names))
        else:
            lists = [
                consensus_tads(pool, max(count, 2)),
                *(matched_tads(pool, conditions) if matched else []),
            ]
        return [consensus_boundaries(pool), *(tad_table(pool.contacts, spans) for spans in lists)]

    found = zip(*parallel_map(call, inputs.chromosomes, threads), strict=True)
    boundaries, tads, *own = (pd.concat(parts, ignore_index=True) for parts in found)
    too_coarse = (
        f"No TADs are called in bins of {in_units(size)}: they need {in_units(COARSEST_TAD_BIN)} or finer."
    )
    return Consensus(
        tads,
        boundaries=boundaries,
        matched=dict(zip(names, own, strict=True)),
        chromsizes={chrom: inputs.chromsizes[chrom] for chrom in inputs.chromosomes},
        settings={"resolution": size},
        notes=[too_coarse] if size > COARSEST_TAD_BIN else [],
    )

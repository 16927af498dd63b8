"""Samples clustered by the share of TADs that differ between them."""

from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import pandas as pd

from hicdelta.api.arguments import Chromosomes, Fdr, File, Length, Threads, Within, base_pairs
from hicdelta.api.comparing import MinEffect
from hicdelta.api.inputs import Maps, open_inputs
from hicdelta.api.intervals import TableSource, as_tads
from hicdelta.api.score_sets import ScoreSet
from hicdelta.api.scoring import score_kinds, wanted_tads
from hicdelta.api.step import TableResult, step
from hicdelta.differential import FDR, MIN_EFFECT, Adjustment, Method
from hicdelta.differential.calls import Criteria
from hicdelta.differential.distances import differs, distance_table, sampled_chromosomes
from hicdelta.errors import InputError
from hicdelta.features.tads import DIFFDOMAIN, diffdomain
from hicdelta.io.results import write_result
from hicdelta.parallel import parallel_map
from hicdelta.results.differential import SAMPLE_DISTANCES

if TYPE_CHECKING:
    from hicdelta.report.content import Chart


class Distances(TableResult):
    """A data frame with one row for each pair of samples."""

    def write(self, output: File) -> None:
        write_result(SAMPLE_DISTANCES, self, Path(output))

    def chart(self) -> "Chart":
        """The share of TADs that differ, for each pair of samples."""
        from hicdelta.report import sample_charts

        return sample_charts.distances(self, {})


@step("changes", writes="file")
def distances(
    maps: Maps,
    tads: TableSource,
    *,
    enough: Annotated[int, Within(1)] = 500,
    method: Method = Method.counts,
    adjust: Adjustment = Adjustment.bh,
    fdr: Fdr = FDR,
    min_effect: MinEffect = MIN_EFFECT,
    resolution: Length | None = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> Distances:
    """Cluster samples by the share of TADs that differ between each two.

    TADs differ if they do so by more than `min_effect` and counting noise.

    Example: hicdelta distances a.cool b.cool c.cool --tads tads.bed -o sample_distances.tsv

    Args:
        tads: The TADs to test.
        enough: Only the longest chromosomes that together hold this many TADs are used.
        method: Our test of counts, or DiffDomain as published.
    """
    inputs = open_inputs(maps, chromosomes)
    if len(inputs.maps) < 2:
        raise InputError("One map has nothing to differ from", "Give two or more")
    size = base_pairs(resolution) or inputs.tad_resolution()
    wanted = wanted_tads(as_tads(tads, inputs.chromsizes), inputs, False, tads)
    wanted = wanted[wanted["chrom"].isin(sampled_chromosomes(wanted, inputs.chromsizes, enough))]
    criteria, pairs = Criteria(adjust, fdr, min_effect), list(combinations(range(len(inputs.maps)), 2))

    def scored(**work: object) -> ScoreSet:
        return score_kinds(inputs, ["tads"], lists={"tads": wanted}, size=size, **work)

    def by_diffdomain(pair: tuple[int, int]) -> pd.Series:
        return diffdomain.finish(scored(pairs=[(pair[:1], pair[1:])]).tables[DIFFDOMAIN], criteria)["called"]

    if method is Method.diffdomain:
        calls = parallel_map(by_diffdomain, pairs, threads)
    else:
        scores = scored(threads=threads).scores["tads"]
        calls = parallel_map(lambda pair: differs(scores, pair, criteria), pairs, threads)
    settings = {"method": method, "resolution": size, **criteria.settings}
    return Distances(distance_table(inputs.names, calls), settings=settings)

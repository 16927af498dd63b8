"""The first half of every test: the features that were given or found, and their scores in each library."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from hicdelta.api.inputs import Inputs
from hicdelta.api.intervals import TableSource, as_intervals, as_tads, described
from hicdelta.api.score_sets import ScoreSet
from hicdelta.contacts.genome import in_genome_order
from hicdelta.contacts.libraries import read_without_spikes
from hicdelta.contacts.pooling import pooled
from hicdelta.domains.consensus import Pool, consensus_boundaries
from hicdelta.errors import InputError
from hicdelta.features import kind_named
from hicdelta.features.job import Job, run_scorers
from hicdelta.io.bands import BandFile
from hicdelta.io.boundaries import boundaries_in
from hicdelta.parallel import parallel_map
from hicdelta.rearrangements.differences import junction_scores, unshared_breaks

WIDEST_BOUNDARY_BINS = 3


def score_kinds(
    inputs: Inputs, names: Iterable[str], size: int = 0, junctions: pd.DataFrame | None = None, **work: Any
) -> ScoreSet:
    """Scores those of the named kinds that have something to score. `work` holds further fields of `Job`.

    Contacts across those `junctions` that only some maps have are left out.
    """
    measured = None if junctions is None else junction_scores(junctions, inputs.names)
    work["breaks"] = {} if measured is None else unshared_breaks(measured)
    decay_size = inputs.decay_resolution(size) if size else 0
    job = Job(inputs.maps, inputs.chromsizes, inputs.chromosomes, BandFile, size, decay_size, **work)
    scorers = [scorer for name in dict.fromkeys(names) if (scorer := kind_named(name).scorer(job))]
    scored = run_scorers(job, scorers)
    if measured is not None:
        own = measured.rows(measured.features["chrom1"].isin(inputs.chromosomes))  # so each is in one shard
        scored = replace(scored, measures={**scored.measures, "junctions": own})
    return ScoreSet(
        **vars(scored),
        samples=inputs.names,
        chromosomes=list(inputs.chromsizes),
        shard=job.shard,
        settings={name: value for scorer in scorers for name, value in scorer.settings.items()},
    )


def wanted_tads(tads: pd.DataFrame, inputs: Inputs, with_others: bool, source: TableSource) -> pd.DataFrame:
    """The TADs on the chromosomes to work on and, `with_others`, on those that the maps lack."""
    return _wanted(tads, "TAD", source, inputs, with_others)


def wanted_boundaries(source: TableSource, inputs: Inputs, size: int, with_others: bool) -> pd.DataFrame:
    """As `wanted_tads`, with a `position`: the middle of each interval, or each end of a list of TADs."""
    table = source if isinstance(source, pd.DataFrame) else None
    intervals, listed = as_intervals(source, inputs.chromsizes), None
    if table is not None and (listed := boundaries_in(table.reset_index(drop=True))) is not None:
        intervals = intervals.loc[listed.index].assign(position=listed["position"])
    elif _are_tads(intervals, size):
        ends = as_tads(source, inputs.chromsizes).melt("chrom", ["start", "end"], value_name="position")
        intervals = ends[["chrom", "position"]].drop_duplicates()
        intervals = intervals.assign(
            start=(intervals["position"] - size).clip(0), end=intervals["position"] + size
        )
    else:
        intervals = intervals.assign(position=(intervals["start"] + intervals["end"]) // 2)
    return _wanted(intervals, "boundary", source, inputs, with_others)


def found_boundaries(inputs: Inputs, size: int, threads: int) -> pd.DataFrame:
    """Those of all maps pooled."""

    def find(chrom: str) -> pd.DataFrame:
        libraries = (read_without_spikes(each, chrom, size) for each in inputs.maps)
        return consensus_boundaries(Pool(pooled(libraries, inputs.hold_counts)))

    return pd.concat(parallel_map(find, inputs.chromosomes, threads), ignore_index=True)


def _wanted(
    table: pd.DataFrame, what: str, source: TableSource, inputs: Inputs, with_others: bool
) -> pd.DataFrame:
    known = table["chrom"].isin(inputs.chromsizes)
    if len(table) and not known.any():
        raise InputError(
            f"No {what} in {described(source)} lies on the maps' chromosomes",
            "Give a list of the same genome",
        )
    table = table[table["chrom"].isin(inputs.chromosomes) | (~known & with_others)]
    named = (
        table.dropna(axis="columns", how="all") if len(table) else table.drop(columns="name", errors="ignore")
    )
    return in_genome_order(named, inputs.chromsizes)


def _are_tads(intervals: pd.DataFrame, size: int) -> bool:
    """Boundaries are short and far apart. TADs, and the bins of an insulation table, fill their stretch."""
    lengths, places = intervals["end"] - intervals["start"], intervals.groupby("chrom")
    stretch = (places["end"].max() - places["start"].min()).sum()
    is_long = lengths.median() > WIDEST_BOUNDARY_BINS * size
    return bool(
        lengths.sum() > stretch / 2
        and (is_long or (places["end"].shift() == intervals["start"]).mean() > 0.9)
    )

"""Which TADs changed between conditions."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import pandas as pd

from hicdelta.api.arguments import Chromosomes, Fdr, File, Length, Option, Shard, Threads, base_pairs
from hicdelta.api.changes import TestedFeatures, compare_kinds
from hicdelta.api.comparing import (
    Blocks,
    MinEffect,
    Variation,
    open_experiment,
)
from hicdelta.api.inputs import Map
from hicdelta.api.intervals import TableSource, as_tads
from hicdelta.api.junction_lists import NONE, junctions_for_scores
from hicdelta.api.parts import as_part, with_dna
from hicdelta.api.scoring import score_kinds, wanted_tads
from hicdelta.api.step import TableResult, step
from hicdelta.contacts.libraries import capture_notes
from hicdelta.differential import FDR, MIN_EFFECT, Adjustment, Method
from hicdelta.differential.calls import Criteria
from hicdelta.errors import InputError
from hicdelta.features.tads import DIFFDOMAIN
from hicdelta.features.tads.regions import region_table
from hicdelta.io.results import write_table
from hicdelta.stats import ASSUMED_VARIATION


class TestedTads(TestedFeatures):
    """A data frame with one row for each TAD. docs/differential.md explains its columns."""

    @property
    def regions(self) -> pd.DataFrame:
        """The called TADs, with those that overlap counted once."""
        return region_table(self)


class Part(TableResult):
    """One shard's measurements, for `adjust`."""

    def write(self, output: File) -> None:
        write_table(self, Path(output), exact=True)


@step("changes", writes="file", argument=None)
def difftad(
    reference: Iterable[Map] | None,
    target: Iterable[Map] | None,
    tads: TableSource,
    *,
    maps: Annotated[Iterable[Map] | None, Option("--map")] = None,
    condition: Iterable[object] | None = None,
    block: Blocks = None,
    method: Method = Method.counts,
    adjust: Adjustment = Adjustment.bh,
    fdr: Fdr = FDR,
    min_effect: MinEffect = MIN_EFFECT,
    assumed_variation: Variation = ASSUMED_VARIATION,
    partial: bool = False,
    shard: Shard = "1/1",
    junctions: TableSource | None = None,
    resolution: Length | None = None,
    baits: TableSource | None = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> TestedTads | Part:
    """Test each TAD for a change between conditions.

    A TAD can change in strength or in pattern. docs/differential.md has the method.

    Example: hicdelta difftad --reference wt.cool --target ko.cool --tads tads.bed -o tested.tsv

    Args:
        reference: The reference's maps, one for each replicate.
        target: The target's maps, one for each replicate.
        tads: The TADs to test. In Python, also a frame with chrom, start and end.
        maps: For one test across many conditions: every map, in place of `reference` and `target`. In Python,
            those two are then None.
        condition: The condition of each of these maps.
        block: Each map's batch, in order, references first.
        method: Our test of counts, or DiffDomain as published.
        min_effect: The test is that a change exceeds this, in log2.
        partial: Give the measurements of one `shard`, for `hicdelta adjust`.
    """
    if shard != "1/1" and not partial:
        raise InputError("A shard cannot be adjusted alone", "Add --partial, and give all parts to `adjust`")
    experiment = open_experiment(reference, target, block, chromosomes, shard, maps, condition, baits=baits)
    if method is Method.diffdomain and junctions is None:  # as published, it calls rearranged TADs too
        junctions = NONE
    if method is Method.diffdomain and len(set(experiment.conditions)) > 2:
        raise InputError("DiffDomain compares only two conditions", "Test two at a time, or without --method")
    inputs = experiment.inputs
    size = base_pairs(resolution) or inputs.tad_resolution()
    notes = capture_notes(inputs.maps) + (inputs.balance_notes if method is Method.counts else [])
    listed = as_tads(tads, inputs.chromsizes)
    wanted = wanted_tads(listed, inputs, chromosomes is None and shard.startswith("1/"), tads)
    settings = {"method": method, "resolution": size}
    trial = experiment.trial(Criteria(adjust, fdr, min_effect, assumed_variation))
    pairs = [trial.pair] if method is Method.diffdomain else []
    known = junctions_for_scores(junctions, inputs, threads, shard)
    scores = score_kinds(
        inputs, ["tads"], lists={"tads": wanted}, size=size, pairs=pairs, junctions=known, threads=threads
    )
    if partial:
        measures = (
            scores.tables[DIFFDOMAIN].drop(columns="pair") if pairs else scores.scores["tads"].to_frame()
        )
        shared = (inputs.names, settings, chromosomes, listed.to_csv())
        part = as_part(measures, shard, experiment.conditions, experiment.blocks, shared)
        return Part(with_dna(part, scores.measures), settings=settings, notes=notes)
    compared = compare_kinds(scores.scored, trial)
    return TestedTads(compared, settings, notes + compared.notes)

"""Which boundaries changed between two conditions."""

from collections.abc import Iterable

from hicdelta.api.arguments import Chromosomes, Fdr, Length, Threads, base_pairs
from hicdelta.api.changes import TestedFeatures, compare_kinds
from hicdelta.api.comparing import (
    Blocks,
    MinEffect,
    Variation,
    open_experiment,
)
from hicdelta.api.inputs import Map
from hicdelta.api.intervals import TableSource
from hicdelta.api.junction_lists import junctions_for_scores
from hicdelta.api.scoring import found_boundaries, score_kinds, wanted_boundaries
from hicdelta.api.step import step
from hicdelta.contacts.libraries import capture_notes
from hicdelta.differential import FDR, MIN_EFFECT, Adjustment
from hicdelta.differential.calls import Criteria
from hicdelta.stats import ASSUMED_VARIATION

NONE_FOUND = "No boundary is found. They need bins of 250 kb or finer."


@step("changes", writes="file", argument=None)
def diffboundary(
    reference: Iterable[Map],
    target: Iterable[Map],
    boundaries: TableSource | None = None,
    *,
    block: Blocks = None,
    adjust: Adjustment = Adjustment.bh,
    fdr: Fdr = FDR,
    min_effect: MinEffect = MIN_EFFECT,
    assumed_variation: Variation = ASSUMED_VARIATION,
    junctions: TableSource | None = None,
    resolution: Length | None = None,
    baits: TableSource | None = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> TestedFeatures:
    """Test each boundary for a change of insulation between two conditions.

    docs/differential.md has the method.

    Example: hicdelta diffboundary --reference wt.cool --target ko.cool -o boundaries.tsv

    Args:
        reference: The reference's maps, one for each replicate.
        target: The target's maps, one for each replicate.
        boundaries: Boundaries, or TADs for their ends. By default they are found in the pool of all maps.
        block: Each map's batch, in order, references first.
        min_effect: The test is that a change exceeds this, in log2.
    """
    experiment = open_experiment(reference, target, block, chromosomes, baits=baits)
    inputs, criteria = experiment.inputs, Criteria(adjust, fdr, min_effect, assumed_variation)
    size = base_pairs(resolution) or inputs.tad_resolution()
    if boundaries is None:
        wanted = found_boundaries(inputs, size, threads)
    else:
        wanted = wanted_boundaries(boundaries, inputs, size, chromosomes is None)
    known = junctions_for_scores(junctions, inputs, threads)
    scores = score_kinds(
        inputs, ["boundaries"], lists={"boundaries": wanted}, size=size, junctions=known, threads=threads
    )
    compared = compare_kinds(scores.scored, experiment.trial(criteria))
    notes = [NONE_FOUND] if boundaries is None and wanted.empty else compared.notes
    return TestedFeatures(
        compared, {"resolution": size}, notes + capture_notes(inputs.maps) + inputs.balance_notes
    )

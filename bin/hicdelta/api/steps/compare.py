"""Every kind of change in one contrast, from the scores."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pandas as pd

from hicdelta.api.arguments import Fdr, File, labels
from hicdelta.api.comparing import Blocks, MinEffect, comparison_notes, genome_verdicts, with_conditions
from hicdelta.api.score_sets import ScoreSources, open_scores
from hicdelta.api.step import Result, step
from hicdelta.compartments import MIN_SCORE_CHANGE
from hicdelta.compartments.differential import compare_compartments
from hicdelta.differential import FDR, MIN_EFFECT, Adjustment
from hicdelta.differential.calls import Criteria, compare_scores
from hicdelta.differential.design import condition_design
from hicdelta.differential.tad_calls import compare_tads
from hicdelta.errors import InputError
from hicdelta.io.results import write_result
from hicdelta.results.differential import CHANGED_BOUNDARIES, CHANGED_COMPARTMENTS, CHANGED_TADS, GENOME

DECLARED = {
    "tads": CHANGED_TADS,
    "boundaries": CHANGED_BOUNDARIES,
    "compartments": CHANGED_COMPARTMENTS,
    "genome": GENOME,
}


class Changes(Result):
    """A table for each kind of feature that was scored."""

    tables: dict[str, pd.DataFrame]  # tads, boundaries, compartments, and genome: the genome-wide verdict

    def write(self, outdir: File) -> None:
        for kind, table in self.tables.items():
            write_result(DECLARED[kind], table, DECLARED[kind].inside(Path(outdir)))


@step
def compare(
    scores: ScoreSources,
    reference: Iterable[str] | None = None,
    target: Iterable[str] | None = None,
    *,
    condition: Iterable[object] | None = None,
    block: Blocks = None,
    adjust: Adjustment = Adjustment.bh,
    fdr: Fdr = FDR,
    min_effect: MinEffect = MIN_EFFECT,
) -> Changes:
    """Tests all that `score` scored, with the model of docs/differential.md.

    Args:
        scores: What `score` returned or wrote, for every shard.
        reference, target: The names of each condition's samples.
        condition: In their place, each sample's condition, for one test across all.
        block: Each compared sample's batch, references first.
        min_effect: The test is that a change exceeds this, in log2. Compartment scores have their own, 0.5.
    """
    scored = open_scores(scores)
    everyone = scored.samples if labels(condition) else []
    samples, conditions = with_conditions(labels(reference), labels(target), everyone, labels(condition))
    if unknown := [name for name in samples if name not in scored.samples]:
        raise InputError(
            f"The scores have no sample {unknown[0]}", f"Choose among {', '.join(scored.samples)}"
        )
    if len(set(samples)) < len(samples):
        raise InputError("A sample is named twice, and would pass for its own replicate", "Name each once")
    columns = [scored.samples.index(name) for name in samples]
    kinds = {kind: each.libraries(columns) for kind, each in scored.scores.items()}
    design, criteria = condition_design(conditions, labels(block)), Criteria(adjust, fdr, min_effect)

    tables, genome = {}, genome_verdicts(kinds, design, criteria)
    if "tads" in kinds:
        tables["tads"] = compare_tads(kinds["tads"], design, criteria)
    if "boundaries" in kinds:
        tables["boundaries"] = compare_scores(kinds["boundaries"], design, criteria)
    if "compartments" in kinds:
        is_target, for_bins = (
            np.array(conditions) != conditions[0],
            replace(criteria, min_effect=MIN_SCORE_CHANGE),
        )
        tables["compartments"] = compare_compartments(kinds["compartments"], design, is_target, for_bins)
    if len(genome):
        tables["genome"] = genome
    return Changes(
        tables={kind: table[DECLARED[kind].arranged(table.columns)] for kind, table in tables.items()},
        settings={**scored.settings, **asdict(criteria), "compartment_min_effect": MIN_SCORE_CHANGE},
        notes=comparison_notes(genome, design),
    )

"""Which TADs changed between two conditions."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import pandas as pd

from hicdelta.api.arguments import (
    Chromosomes,
    Fdr,
    File,
    Length,
    Threads,
    Within,
    as_list,
    base_pairs,
    labels,
)
from hicdelta.api.comparing import Comparer, possible_method
from hicdelta.api.inputs import Map, open_inputs
from hicdelta.api.intervals import TableSource, as_intervals, described
from hicdelta.api.step import TableResult, step
from hicdelta.contacts.genome import in_genome_order
from hicdelta.differential import FDR, MIN_EFFECT, Adjustment, Method
from hicdelta.differential.calls import call
from hicdelta.differential.design import Design
from hicdelta.errors import InputError
from hicdelta.io.results import write_table
from hicdelta.parallel import parallel_map


class TestedTads(TableResult):
    """A data frame with one row for each TAD."""

    def write(self, output: File) -> None:
        write_table(self, Path(output))


@step
def difftad(
    reference: Iterable[Map],
    target: Iterable[Map],
    tads: TableSource,
    *,
    block: Iterable[object] | None = None,
    method: Method = Method.counts,
    adjust: Adjustment = Adjustment.bh,
    fdr: Fdr = FDR,
    min_effect: Annotated[float, Within(0)] = MIN_EFFECT,
    resolution: Length | None = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> TestedTads:
    """Tests `tads`, a file or a frame with chrom, start and end, between the replicates of two conditions."""
    references, targets = as_list(reference), as_list(target)
    if not (references and targets):
        raise InputError("Two conditions are needed", "Give maps of the reference and of the target")
    design = Design([0] * len(references) + [1] * len(targets), labels(block))
    inputs = open_inputs(references + targets, chromosomes)
    method = possible_method(method, inputs.maps)
    comparer = Comparer(inputs.maps, design, method, base_pairs(resolution) or inputs.tad_resolution())
    wanted = as_intervals(tads, inputs.chromsizes)
    known = wanted["chrom"].isin(inputs.chromsizes)
    if len(wanted) and not known.any():
        raise InputError(
            f"No TAD in {described(tads)} lies on the maps' chromosomes", "Give TADs of the same genome"
        )

    by_chromosome = [pair for pair in wanted.groupby("chrom") if pair[0] in inputs.chromosomes]
    parts = parallel_map(lambda pair: comparer.measure(*pair), by_chromosome, threads)
    elsewhere = wanted[~known & (chromosomes is None)]
    parts.append(elsewhere.assign(method=str(method), reason="chromosome not analysed"))
    measures = in_genome_order(pd.concat(parts), inputs.chromsizes)
    used = {"method": method, "resolution": comparer.resolution, "adjust": adjust, "fdr": fdr}
    return TestedTads(call(measures, adjust, fdr, min_effect), settings=used | {"min_effect": min_effect})

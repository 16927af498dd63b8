from pathlib import Path
from typing import Annotated

import typer

from hicdelta.differential import FDR, MIN_EFFECT
from hicdelta.tools._options import Chromosomes, Maps, Output, Resolution, Threads, new_app
from hicdelta.tools._testing import Adjust, Adjustment, Fdr, Method, MinEffect, TestMethod

app = new_app()


@app.command()
def distances(
    maps: Maps,
    tads: Annotated[Path, typer.Option(help="The TADs to test.")],
    output: Output,
    enough: Annotated[
        int, typer.Option(min=1, help="Use only as many chromosomes as hold this many TADs.")
    ] = 500,
    method: TestMethod = Method.counts,
    adjust: Adjust = Adjustment.bh,
    fdr: Fdr = FDR,
    min_effect: MinEffect = MIN_EFFECT,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """Cluster samples by the share of TADs that are called changed between each two.

    Example: hicdelta distances a.cool b.cool c.cool --tads tads.bed -o sample_distances.tsv
    """
    from itertools import combinations

    import pandas as pd

    from hicdelta.api.comparing import Comparer, possible_method
    from hicdelta.api.inputs import open_inputs
    from hicdelta.differential.calls import call
    from hicdelta.differential.design import Design
    from hicdelta.differential.distances import distance_table, sampled_chromosomes
    from hicdelta.errors import InputError
    from hicdelta.io.intervals import read_intervals
    from hicdelta.io.maps import ContactMap
    from hicdelta.io.results import write_table
    from hicdelta.parallel import parallel_map

    if len(maps) < 2:
        raise InputError("One map has nothing to differ from", "Give two or more")
    inputs = open_inputs(maps, chromosomes)
    method, bin_size = possible_method(method, inputs.maps), resolution or inputs.tad_resolution()
    wanted = read_intervals(tads, inputs.chromsizes)
    used = sampled_chromosomes(wanted, {name: inputs.chromsizes[name] for name in inputs.chromosomes}, enough)

    def test(pair: tuple[ContactMap, ContactMap]) -> pd.DataFrame:
        comparer = Comparer(pair, Design([0, 1]), method, bin_size)
        parts = [comparer.measure(chrom, wanted[wanted["chrom"] == chrom]) for chrom in used]
        return call(pd.concat([wanted[:0].assign(method=str(method)), *parts]), adjust, fdr, min_effect)

    results = parallel_map(test, combinations(inputs.maps, 2), threads)
    write_table(distance_table([each.name for each in inputs.maps], results), output)

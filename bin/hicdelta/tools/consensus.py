from pathlib import Path
from typing import Annotated

import typer

from hicdelta.tools._options import Chromosomes, Output, Resolution, Threads, new_app

app = new_app()


@app.command()
def consensus(
    maps: Annotated[list[Path], typer.Argument(help="One map for each condition, in any order.")],
    output: Output,
    matched: Annotated[
        Path | None, typer.Option(help="A folder for each map's TADs on shared boundaries, for `subtypes`.")
    ] = None,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """Call one set of TADs to test, from the pooled maps of two or more conditions.

    Example: hicdelta consensus control.mcool treated.mcool -o consensus.bed --matched lists
    """
    import pandas as pd

    from hicdelta.api.inputs import open_inputs
    from hicdelta.contacts.pooling import pooled
    from hicdelta.domains.consensus import consensus_tads, matched_tads
    from hicdelta.domains.spans import NO_SPANS, tad_table
    from hicdelta.errors import InputError
    from hicdelta.io.results import write_table
    from hicdelta.parallel import parallel_map
    from hicdelta.tools._domains import too_coarse

    if len(maps) < 2:
        raise InputError("A consensus needs two or more maps", "For one map, use `hicdelta tads`")
    inputs = open_inputs(maps, chromosomes)
    size = resolution or inputs.tad_resolution()
    holds_counts = all(each.holds_counts for each in inputs.maps)
    paths = [output, *(matched / f"{each.name}.matched.bed" for each in inputs.maps if matched)]
    skip = too_coarse(size)

    def call(chrom: str) -> list[pd.DataFrame]:
        reading = (each.read(chrom, size) for each in inputs.maps)
        conditions = list(reading) if matched else []
        pool = pooled(conditions or reading, holds_counts)
        if skip:
            return [tad_table(pool, NO_SPANS)] * len(paths)
        lists = [consensus_tads(pool, len(maps)), *(matched_tads(pool, conditions) if matched else [])]
        return [tad_table(pool, spans) for spans in lists]

    tables = zip(*parallel_map(call, inputs.chromosomes, threads), strict=True)
    for path, parts in zip(paths, tables, strict=True):
        write_table(pd.concat(parts), path, header=False)

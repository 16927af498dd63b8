from typing import Annotated

import typer

from hicdelta.differential import FDR, MIN_EFFECT
from hicdelta.tools._cells import CellResolution, ReferenceType, Scools, Table, Tads, TargetType
from hicdelta.tools._options import Chromosomes, Output, Seed, Threads, new_app
from hicdelta.tools._testing import Adjust, Adjustment, Fdr, Method, MinEffect, TestMethod

app = new_app()


@app.command()
def sampling(
    maps: Scools,
    cells: Table,
    reference: ReferenceType,
    target: TargetType,
    tads: Tads,
    output: Output,
    repeats: Annotated[int, typer.Option(min=1, max=100, help="Draws for each number of cells.")] = 3,
    block: Annotated[str, typer.Option(help="none, not to block on the donors.")] = "",
    method: TestMethod = Method.counts,
    adjust: Adjust = Adjustment.bh,
    fdr: Fdr = FDR,
    min_effect: MinEffect = MIN_EFFECT,
    resolution: CellResolution = None,
    chromosomes: Chromosomes = None,
    seed: Seed = 0,
    threads: Threads = 1,
) -> None:
    """Tell whether there are enough cells: call changed TADs from some of them, and compare with all.

    Example: hicdelta sampling cells.scool --cells cells.tsv --reference A --target B --tads t.bed -o s.tsv
    """
    from hicdelta.api.cells import joined, open_two_types, single_cell_resolution, tads_by_chromosome
    from hicdelta.cells import sampling as study
    from hicdelta.cells.pools import assign_pools
    from hicdelta.differential.calls import call
    from hicdelta.io.results import write_table
    from hicdelta.io.text import column_key
    from hicdelta.parallel import parallel_map

    given = open_two_types(maps, cells, chromosomes, [reference, target])
    size = resolution or single_cell_resolution(given)
    table = given.table if "pool" in given.table else given.table.assign(pool=assign_pools(given.table, seed))
    subsets = study.subsets(table, [reference, target], column_key(block), repeats, seed)
    wanted = tads_by_chromosome(tads, given)

    def measure(chrom: str) -> list:
        counts = {cell: given.counts(cell, chrom, size) for cell in table["cell"]}
        settings = (wanted[chrom], given.chromsizes[chrom], size, method)
        return parallel_map(lambda subset: study.measure(counts, subset, *settings), subsets, threads)

    parts = list(map(measure, wanted))
    measures = (joined([part[index] for part in parts], ["method"]) for index in range(len(subsets)))
    calls = [call(each, adjust, fdr, min_effect)["called"] for each in measures]
    write_table(study.agreement(subsets, calls), output)

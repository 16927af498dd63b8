from typing import Annotated

import typer

from hicdelta import api
from hicdelta.differential import FDR, MIN_EFFECT
from hicdelta.tools._cells import CellResolution, ReferenceType, Scools, Table, Tads, TargetType
from hicdelta.tools._options import Chromosomes, Output, Question, Seed, Threads, deliver, new_app
from hicdelta.tools._testing import Adjust, Adjustment, Fdr, Method, MinEffect, TestMethod

app = new_app(Question.CELLS)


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
    found = api.sampling(
        maps,
        cells,
        reference,
        target,
        tads,
        repeats=repeats,
        block=block,
        method=method,
        adjust=adjust,
        fdr=fdr,
        min_effect=min_effect,
        resolution=resolution,
        chromosomes=chromosomes,
        seed=seed,
        threads=threads,
    )
    deliver(found, output)

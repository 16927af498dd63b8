from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._cells import CellResolution, ReferenceType, Scools, Table, Tads, TargetType
from hicdelta.tools._options import Chromosomes, Outdir, Question, Seed, Threads, deliver, new_app

app = new_app(Question.CELLS)


@app.command()
def cellpairs(
    maps: Scools,
    cells: Table,
    reference: ReferenceType,
    target: TargetType,
    tads: Tads,
    outdir: Outdir,
    sample: Annotated[int, typer.Option(min=1, max=200, help="Cells to draw from each type.")] = 50,
    pairs: Annotated[
        int, typer.Option(min=1, max=10_000, help="Pairs of each kind to test with DiffDomain.")
    ] = 100,
    resolution: CellResolution = None,
    chromosomes: Chromosomes = None,
    seed: Seed = 0,
    threads: Threads = 1,
) -> None:
    """Compare each TAD between imputed cells of two types, and between cells paired at random.

    Example: hicdelta cellpairs cells.scool --cells cells.tsv --reference A --target B --tads t.bed --outdir d
    """
    found = api.cellpairs(
        maps,
        tads,
        cells=cells,
        reference=reference,
        target=target,
        sample=sample,
        pairs=pairs,
        seed=seed,
        resolution=resolution,
        chromosomes=chromosomes,
        threads=threads,
    )
    deliver(found, outdir)

from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._cells import OptionalTable, Scools
from hicdelta.tools._options import (
    Chromosomes,
    Outdir,
    Question,
    Seed,
    Threads,
    deliver,
    length_option,
    new_app,
)

app = new_app(Question.CELLS)


@app.command()
def pseudobulk(
    maps: Scools,
    outdir: Outdir,
    cells: OptionalTable = None,
    min_contacts: Annotated[
        int | None, typer.Option(min=0, help="Per cell. By default a tenth of its type's median.")
    ] = None,
    min_cis_share: Annotated[
        float | None, typer.Option(min=0, max=1, help="Per cell. By default half of its type's median.")
    ] = None,
    resolution: Annotated[int | None, length_option("Bin size. By default the finest from 10 kb up.")] = None,
    chromosomes: Chromosomes = None,
    seed: Seed = 0,
    threads: Threads = 1,
) -> None:
    """Filter cells, and sum them into a map for each type and donor, with a sample sheet for the bulk steps.

    Example: hicdelta pseudobulk cells.scool --cells cells.csv --outdir pooled
    """
    found = api.pseudobulk(
        maps,
        cells=cells,
        min_contacts=min_contacts,
        min_cis_share=min_cis_share,
        seed=seed,
        resolution=resolution,
        chromosomes=chromosomes,
        threads=threads,
    )
    deliver(found, outdir)
    typer.echo(found.summary)

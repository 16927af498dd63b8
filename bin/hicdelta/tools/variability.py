from typing import Annotated

import typer

from hicdelta import api
from hicdelta.cells import VariabilityMethod
from hicdelta.tools._cells import CellResolution, OptionalTable, Scools, Tads
from hicdelta.tools._options import Chromosomes, Output, Question, Threads, deliver, new_app

app = new_app(Question.CELLS)


@app.command()
def variability(
    maps: Scools,
    tads: Tads,
    output: Output,
    cells: OptionalTable = None,
    cell_type: Annotated[str | None, typer.Option(help="The population, if the table has several.")] = None,
    method: Annotated[
        VariabilityMethod,
        typer.Option(help="Our estimate from counts, or DiffDomain on imputed cells as published."),
    ] = "counts",
    resolution: CellResolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """Score how far cells depart from their population in each TAD, and class it as high, median or low.

    Example: hicdelta variability cells.scool --cells cells.tsv --cell-type A --tads t.bed -o varied.tsv
    """
    found = api.variability(
        maps,
        tads,
        cells=cells,
        cell_type=cell_type,
        method=method,
        resolution=resolution,
        chromosomes=chromosomes,
        threads=threads,
    )
    deliver(found, output)

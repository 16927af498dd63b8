from typing import Annotated

from hicdelta import api
from hicdelta.tools._cells import OptionalTable, Scools
from hicdelta.tools._options import (
    Chromosomes,
    Output,
    Question,
    Seed,
    Threads,
    deliver,
    length_option,
    new_app,
)

app = new_app(Question.CELLS)


@app.command()
def embed(
    maps: Scools,
    output: Output,
    cells: OptionalTable = None,
    resolution: Annotated[
        int | None, length_option("Bin size. By default at most 600 bins to a chromosome.")
    ] = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
    seed: Seed = 0,
) -> None:
    """Place cells in two dimensions by their contacts, to see whether their types and donors hold.

    Example: hicdelta embed cells.scool --cells cells.csv -o embedding.tsv
    """
    found = api.embed(maps, cells, resolution=resolution, chromosomes=chromosomes, threads=threads, seed=seed)
    deliver(found, output)

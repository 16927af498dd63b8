from typing import Annotated

from hicdelta import api
from hicdelta.tools._cells import CellResolution, OptionalTable, Scools
from hicdelta.tools._options import Chromosomes, Output, Question, Threads, deliver, length_option, new_app

app = new_app(Question.CELLS)


@app.command()
def impute(
    maps: Scools,
    output: Output,
    cells: OptionalTable = None,
    distance: Annotated[int, length_option("How far from the diagonal to impute.")] = 10_000_000,
    resolution: CellResolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """Impute cells as scHiCluster does, by a convolution and a random walk with restart, into a .scool.

    Example: hicdelta impute cells.scool --distance 5Mb -o imputed.scool
    """
    found = api.impute(
        maps, cells=cells, distance=distance, resolution=resolution, chromosomes=chromosomes, threads=threads
    )
    deliver(found, output)

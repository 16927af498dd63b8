from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import Output, Question, deliver, length_option, new_app

app = new_app(Question.CELLS)


@app.command()
def cellpack(
    cells: Annotated[Path, typer.Argument(help="A table of cell and matrix, the cell's file in any format.")],
    output: Output,
    resolution: Annotated[int | None, length_option("Bin size. By default the finest from 10 kb up.")] = None,
    part: Annotated[
        tuple[int, int], typer.Option(min=1, metavar="I N", help="Only every N-th cell, from the I-th on.")
    ] = (1, 1),
    staged: Annotated[
        Path | None, typer.Option(help="For workflows: a folder with row R's files as R.map and R.bins.")
    ] = None,
) -> None:
    """Gather cells that have a file each, such as pairs or .cool, into one .scool.

    Example: hicdelta cellpack cells.csv -o cells.scool
    """
    found = api.cellpack(cells, resolution=resolution, part=part, staged=staged)
    deliver(found, output)

from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import Output, Question, deliver, new_app

app = new_app(Question.INTERNAL)


@app.command()
def cellsheet(
    cells: Annotated[Path, typer.Argument(help="The table of cells, with the column matrix.")], output: Output
) -> None:
    """Check a table of cells, and list the files that it names, as JSON, for a workflow to fetch.

    Example: hicdelta cellsheet cells.csv -o listing.json
    """
    found = api.cellsheet(cells)
    deliver(found, output)

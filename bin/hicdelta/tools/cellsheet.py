from pathlib import Path
from typing import Annotated

import typer

from hicdelta.tools._options import Output, new_app

app = new_app()


@app.command()
def cellsheet(
    cells: Annotated[Path, typer.Argument(help="The table of cells, with the column matrix.")], output: Output
) -> None:
    """Check a table of cells, and list the files that it names, as JSON, for a workflow to fetch.

    Example: hicdelta cellsheet cells.csv -o listing.json
    """
    import dataclasses
    import json

    from hicdelta.io.cell_table import read_cell_files
    from hicdelta.io.files import write_text
    from hicdelta.plan import cell_parts

    rows = [dataclasses.asdict(entry) for _, entry in read_cell_files(cells)]
    listing = [row | {"part": part} for row, part in zip(rows, cell_parts(len(rows)), strict=True)]
    write_text(json.dumps(listing, indent=2) + "\n", output)

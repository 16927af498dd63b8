from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import Output, deliver, new_app

app = new_app()


@app.command()
def sheet(samples: Annotated[Path, typer.Argument(help="The sample sheet.")], output: Output) -> None:
    """List the files that a sample sheet names, as JSON, for a workflow to fetch. `check` finds the faults.

    Example: hicdelta sheet samples.csv -o listing.json
    """
    deliver(api.sheet(samples), output)

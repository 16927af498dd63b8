from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import Outdir, deliver, new_app

app = new_app()


@app.command()
def provenance(
    files: Annotated[list[Path], typer.Argument(help="The inputs of an analysis.")],
    outdir: Outdir,
    names: Annotated[Path | None, typer.Option(help="A JSON list of names to record for the files.")] = None,
) -> None:
    """Record the checksums of files, and the versions of Python and the libraries.

    Example: hicdelta provenance samples.csv wt1.cool ko1.cool --outdir pipeline_info
    """
    deliver(api.provenance(files, names=names), outdir)

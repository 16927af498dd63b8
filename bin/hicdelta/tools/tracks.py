from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import Outdir, Question, deliver, new_app

app = new_app(Question.VIEWS)


@app.command()
def tracks(results: Annotated[Path, typer.Argument(help="A run's results folder.")], outdir: Outdir) -> None:
    """Write a run's results for other viewers: tracks/ for IGV, Juicebox and HiGlass, and multiqc/.

    Example: hicdelta tracks results --outdir results
    """
    deliver(api.tracks(results), outdir)

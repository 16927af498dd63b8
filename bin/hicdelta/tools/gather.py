from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import (
    Outdir,
    Question,
    deliver,
    new_app,
)

app = new_app(Question.CHANGES)


@app.command()
def gather(
    scores: Annotated[list[Path], typer.Argument(help="What `score` wrote, for every shard.")],
    outdir: Outdir,
    condition: Annotated[
        list[str] | None, typer.Option(help="Each sample's condition. Adds their means.")
    ] = None,
) -> None:
    """Write each feature's score in each sample, and each library's copy number and background.

    Example: hicdelta gather scores.zip --outdir results
    """
    deliver(api.gather(scores, condition=condition), outdir)

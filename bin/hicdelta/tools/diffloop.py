from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.differential import FDR, MIN_EFFECT, Adjustment
from hicdelta.tools._options import (
    Chromosomes,
    Output,
    Question,
    References,
    Resolution,
    Targets,
    Threads,
    deliver,
    new_app,
)
from hicdelta.tools._testing import Adjust, Blocks, Fdr, MinEffect

app = new_app(Question.CHANGES)


@app.command()
def diffloop(
    reference: References,
    target: Targets,
    output: Output,
    loops: Annotated[
        Path | None,
        typer.Option(help="BEDPE, or the table of another loop caller. By default they are found."),
    ] = None,
    tads: Annotated[Path | None, typer.Option(help="The contrast's tested TADs, to link to.")] = None,
    boundaries: Annotated[Path | None, typer.Option(help="Its tested boundaries, to link to.")] = None,
    block: Blocks = None,
    adjust: Adjust = Adjustment.bh,
    fdr: Fdr = FDR,
    min_effect: MinEffect = MIN_EFFECT,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """Test each loop for a change against its own surroundings.

    Example: hicdelta diffloop --reference wt.cool --target ko.cool --loops loops.bedpe -o loops.tsv
    """
    found = api.diffloop(
        reference,
        target,
        loops,
        tads=tads,
        boundaries=boundaries,
        block=block,
        adjust=adjust,
        fdr=fdr,
        min_effect=min_effect,
        resolution=resolution,
        chromosomes=chromosomes,
        threads=threads,
    )
    deliver(found, output)

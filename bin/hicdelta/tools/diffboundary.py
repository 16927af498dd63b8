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
def diffboundary(
    reference: References,
    target: Targets,
    output: Output,
    boundaries: Annotated[
        Path | None, typer.Option(help="Boundaries, or TADs for their ends. By default they are found.")
    ] = None,
    block: Blocks = None,
    adjust: Adjust = Adjustment.bh,
    fdr: Fdr = FDR,
    min_effect: MinEffect = MIN_EFFECT,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """Test each boundary for a change of insulation between two conditions.

    Example: hicdelta diffboundary --reference wt.cool --target ko.cool -o boundaries.tsv
    """
    found = api.diffboundary(
        reference,
        target,
        boundaries,
        block=block,
        adjust=adjust,
        fdr=fdr,
        min_effect=min_effect,
        resolution=resolution,
        chromosomes=chromosomes,
        threads=threads,
    )
    deliver(found, output)

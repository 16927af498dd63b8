from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.differential import FDR, MIN_EFFECT
from hicdelta.tools._options import Chromosomes, Maps, Output, Question, Resolution, Threads, deliver, new_app
from hicdelta.tools._testing import Adjust, Adjustment, Fdr, Method, MinEffect, TestMethod

app = new_app(Question.CHANGES)


@app.command()
def distances(
    maps: Maps,
    tads: Annotated[Path, typer.Option(help="The TADs to test.")],
    output: Output,
    enough: Annotated[
        int, typer.Option(min=1, help="Use only as many chromosomes as hold this many TADs.")
    ] = 500,
    method: TestMethod = Method.counts,
    adjust: Adjust = Adjustment.bh,
    fdr: Fdr = FDR,
    min_effect: MinEffect = MIN_EFFECT,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """Cluster samples by the share of TADs that differ between each two.

    Example: hicdelta distances a.cool b.cool c.cool --tads tads.bed -o sample_distances.tsv
    """
    found = api.distances(
        maps,
        tads,
        enough=enough,
        method=method,
        adjust=adjust,
        fdr=fdr,
        min_effect=min_effect,
        resolution=resolution,
        chromosomes=chromosomes,
        threads=threads,
    )
    deliver(found, output)

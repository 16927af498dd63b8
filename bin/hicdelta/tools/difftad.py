from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.differential import FDR, MIN_EFFECT
from hicdelta.tools._options import (
    Chromosomes,
    Output,
    Question,
    Resolution,
    Shard,
    Threads,
    deliver,
    new_app,
)
from hicdelta.tools._testing import Adjust, Adjustment, Blocks, Fdr, Method, MinEffect, TestMethod

app = new_app(Question.CHANGES)


@app.command()
def difftad(
    tads: Annotated[Path, typer.Option(help="The TADs to test.")],
    output: Output,
    reference: Annotated[
        list[Path] | None, typer.Option(help="A map of the reference. Repeat for each replicate.")
    ] = None,
    target: Annotated[
        list[Path] | None, typer.Option(help="A map of the target. Repeat for each replicate.")
    ] = None,
    maps: Annotated[
        list[Path] | None, typer.Option("--map", help="For one test across many conditions: each map.")
    ] = None,
    condition: Annotated[list[str] | None, typer.Option(help="The condition of each --map.")] = None,
    block: Blocks = None,
    method: TestMethod = Method.counts,
    adjust: Adjust = Adjustment.bh,
    fdr: Fdr = FDR,
    min_effect: MinEffect = MIN_EFFECT,
    partial: Annotated[bool, typer.Option("--partial", help="Write measurements for `adjust`.")] = False,
    shard: Shard = "1/1",
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """Test each TAD for a change between conditions.

    Example: hicdelta difftad --reference wt.cool --target ko.cool --tads tads.bed -o tested.tsv
    """
    found = api.difftad(
        reference,
        target,
        tads,
        maps=maps,
        condition=condition,
        block=block,
        method=method,
        adjust=adjust,
        fdr=fdr,
        min_effect=min_effect,
        partial=partial,
        shard=shard,
        resolution=resolution,
        chromosomes=chromosomes,
        threads=threads,
    )
    deliver(found, output)

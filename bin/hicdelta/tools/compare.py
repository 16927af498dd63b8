from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.differential import FDR, MIN_EFFECT, Adjustment
from hicdelta.tools._options import (
    Outdir,
    Question,
    deliver,
    new_app,
)
from hicdelta.tools._testing import Adjust, Blocks, Fdr, MinEffect

app = new_app(Question.CHANGES)


@app.command()
def compare(
    scores: Annotated[list[Path], typer.Argument(help="What `score` wrote, for every shard.")],
    outdir: Outdir,
    reference: Annotated[
        list[str] | None, typer.Option(help="A sample of the reference. Repeat for each.")
    ] = None,
    target: Annotated[list[str] | None, typer.Option(help="A sample of the target. Repeat for each.")] = None,
    condition: Annotated[
        list[str] | None, typer.Option(help="For one test across all: each sample's condition.")
    ] = None,
    block: Blocks = None,
    order: Annotated[
        list[str] | None, typer.Option(help="Three or more conditions, in the order of their course.")
    ] = None,
    design: Annotated[
        str | None, typer.Option(help="A formula over the columns of --samples, such as '~ donor + time'.")
    ] = None,
    samples: Annotated[Path | None, typer.Option(help="The sheet, with a row for each scored map.")] = None,
    term: Annotated[
        str | None, typer.Option(help="What to test in the design, such as genotype:treatment or time.")
    ] = None,
    level: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=VALUE", help="A value of the term to compare. Repeat, reference first."),
    ] = None,
    adjust: Adjust = Adjustment.bh,
    fdr: Fdr = FDR,
    min_effect: MinEffect = MIN_EFFECT,
) -> None:
    """Test all scored features between conditions, and give the verdict on the whole genome.

    Example: hicdelta compare scores.zip --reference wt1 --reference wt2 --target ko1 --outdir ko_vs_wt
    """
    found = api.compare(
        scores,
        reference,
        target,
        condition=condition,
        block=block,
        order=order,
        design=design,
        samples=samples,
        term=term,
        level=level,
        adjust=adjust,
        fdr=fdr,
        min_effect=min_effect,
    )
    deliver(found, outdir)

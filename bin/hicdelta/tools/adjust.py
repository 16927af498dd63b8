from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.differential import FDR, MIN_EFFECT
from hicdelta.tools._options import Output, deliver, new_app
from hicdelta.tools._testing import Adjust, Adjustment, Fdr, MinEffect

app = new_app()


@app.command()
def adjust(
    parts: Annotated[list[Path], typer.Argument(help="What `difftad --partial` wrote for every shard.")],
    output: Output,
    chromsizes: Annotated[Path | None, typer.Option(help="Gives the order of the chromosomes.")] = None,
    adjust: Adjust = Adjustment.bh,
    fdr: Fdr = FDR,
    min_effect: MinEffect = MIN_EFFECT,
) -> None:
    """Join the shards of a test of TADs: fit the model, adjust once, and call.

    Example: hicdelta adjust part1.tsv part2.tsv --chromsizes chrom.sizes -o tested.tsv
    """
    found = api.adjust(
        parts,
        chromsizes=chromsizes,
        adjust=adjust,
        fdr=fdr,
        min_effect=min_effect,
    )
    deliver(found, output)

from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import (
    Chromosomes,
    Outdir,
    Question,
    References,
    Resolution,
    Seed,
    Targets,
    Threads,
    deliver,
    new_app,
)

app = new_app(Question.STRUCTURE)


@app.command()
def superpose(
    tads: Annotated[Path, typer.Argument(help="A table of tested TADs, such as tads.tsv.")],
    reference: References,
    target: Targets,
    outdir: Outdir,
    top: Annotated[int, typer.Option(min=0, help="How many of the called TADs, largest effect first.")] = 10,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
    seed: Seed = 0,
) -> None:
    """Model the most changed TADs in both conditions, superposed: chain A is the reference, B the target.

    Example: hicdelta superpose tads.tsv --reference control.mcool --target treated.mcool --outdir changes
    """
    found = api.superpose(
        reference,
        target,
        tads,
        top=top,
        seed=seed,
        resolution=resolution,
        chromosomes=chromosomes,
        threads=threads,
    )
    deliver(found, outdir)

from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.structure import StructureMethod
from hicdelta.tools._options import (
    Chromosomes,
    Maps,
    Outdir,
    Question,
    Resolution,
    Seed,
    Shard,
    Threads,
    deliver,
    new_app,
)

app = new_app(Question.STRUCTURE)


@app.command()
def reconstruct(
    maps: Maps,
    outdir: Outdir,
    name: Annotated[str | None, typer.Option(help="The condition. By default, the first map's name.")] = None,
    method: Annotated[
        StructureMethod,
        typer.Option(help="A count likelihood; metric or non-metric MDS; Hamiltonian simulated annealing."),
    ] = "poisson",
    exponent: Annotated[
        float | None,
        typer.Option(min=0.5, max=6, help="Contacts fall as distance to this power. Fitted; 3 for MDS."),
    ] = None,
    weighted: Annotated[bool, typer.Option("--weighted", help="MDS: weigh pairs by 1 / distance².")] = False,
    markov: Annotated[bool, typer.Option(help="HSA: tie each bin to the one before.")] = True,
    covariate: Annotated[
        list[Path] | None,
        typer.Option(help="HSA: a bedGraph of a bias, such as GC content or mappability. Repeat for more."),
    ] = None,
    resamples: Annotated[
        int, typer.Option(min=0, max=100, help="Random halves of the reads, for scores and uncertainty.")
    ] = 4,
    region: Annotated[str | None, typer.Option(help="Only this region, such as chr2:10Mb-14Mb.")] = None,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    shard: Shard = "1/1",
    threads: Threads = 1,
    seed: Seed = 0,
) -> None:
    """Model each chromosome in 3D from the replicates of one condition, and score it on held-out reads.

    Example: hicdelta reconstruct rep1.cool rep2.cool --name control --outdir structure
    """
    found = api.reconstruct(
        maps,
        name=name,
        method=method,
        exponent=exponent,
        weighted=weighted,
        markov=markov,
        covariate=covariate,
        resamples=resamples,
        region=region,
        shard=shard,
        seed=seed,
        resolution=resolution,
        chromosomes=chromosomes,
        threads=threads,
    )
    deliver(found, outdir)

from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import (
    Chromosomes,
    Maps,
    Output,
    Question,
    Resolution,
    Shard,
    Threads,
    deliver,
    length_option,
    new_app,
)
from hicdelta.tools._orientation import Fasta, Genes, Track

app = new_app(Question.CHANGES)


@app.command()
def score(
    maps: Maps,
    output: Output,
    tads: Annotated[Path | None, typer.Option(help="The TADs to score.")] = None,
    boundaries: Annotated[Path | None, typer.Option(help="The boundaries to score.")] = None,
    loops: Annotated[Path | None, typer.Option(help="The loops to score and pile up.")] = None,
    track: Track = None,
    fasta: Fasta = None,
    genes: Genes = None,
    compartment_resolution: Annotated[int | None, length_option("Bin size of compartments.")] = None,
    loop_resolution: Annotated[int | None, length_option("The finest bin size for loops.")] = None,
    shard: Shard = "1/1",
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """Score TADs, boundaries, loops and compartments in every library, for `compare` and `gather`.

    Example: hicdelta score wt1.cool wt2.cool ko1.cool ko2.cool --tads consensus.bed -o scores.zip
    """
    found = api.score(
        maps,
        tads=tads,
        boundaries=boundaries,
        loops=loops,
        track=track,
        fasta=fasta,
        genes=genes,
        compartment_resolution=compartment_resolution,
        loop_resolution=loop_resolution,
        shard=shard,
        resolution=resolution,
        chromosomes=chromosomes,
        threads=threads,
    )
    deliver(found, output)

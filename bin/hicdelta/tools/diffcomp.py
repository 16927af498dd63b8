from typing import Annotated

import typer

from hicdelta import api
from hicdelta.compartments import MIN_SCORE_CHANGE
from hicdelta.differential import FDR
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
from hicdelta.tools._orientation import Fasta, Genes, Track
from hicdelta.tools._testing import Adjust, Adjustment, Blocks, Fdr

app = new_app(Question.CHANGES)


@app.command()
def diffcomp(
    reference: References,
    target: Targets,
    output: Output,
    block: Blocks = None,
    track: Track = None,
    fasta: Fasta = None,
    genes: Genes = None,
    adjust: Adjust = Adjustment.bh,
    fdr: Fdr = FDR,
    min_effect: Annotated[
        float, typer.Option(min=0, help="The test is that a change exceeds this. From A to B is about 2.")
    ] = MIN_SCORE_CHANGE,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """Test each bin for a change of compartment between two conditions.

    Example: hicdelta diffcomp --reference a1.cool --reference a2.cool --target b1.cool --target b2.cool
    --genes genes.bed -o compartments.tsv
    """
    found = api.diffcomp(
        reference,
        target,
        block=block,
        track=track,
        fasta=fasta,
        genes=genes,
        adjust=adjust,
        fdr=fdr,
        min_effect=min_effect,
        resolution=resolution,
        chromosomes=chromosomes,
        threads=threads,
    )
    deliver(found, output)

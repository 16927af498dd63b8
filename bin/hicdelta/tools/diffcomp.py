from typing import Annotated

import typer

from hicdelta.compartments import MIN_SCORE_CHANGE
from hicdelta.differential import FDR
from hicdelta.tools._options import Chromosomes, Output, References, Resolution, Targets, Threads, new_app
from hicdelta.tools._orientation import Fasta, Genes, Track
from hicdelta.tools._testing import Adjust, Adjustment, Blocks, Fdr

app = new_app()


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
        float, typer.Option(min=0, help="The least change of score in a call. Typical A to typical B is 2.")
    ] = MIN_SCORE_CHANGE,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """Test each bin for a change of compartment between two conditions.

    Example: hicdelta diffcomp --reference a1.cool --reference a2.cool --target b1.cool --target b2.cool
    --genes genes.bed -o compartments.tsv
    """
    import pandas as pd

    from hicdelta.api.inputs import open_inputs
    from hicdelta.api.orientation import orienting_track
    from hicdelta.compartments.differential import compare_chromosome, with_calls
    from hicdelta.differential.design import Design
    from hicdelta.io.results import write_table
    from hicdelta.parallel import parallel_map

    design = Design([0] * len(reference) + [1] * len(target), block or ())
    inputs = open_inputs([*reference, *target], chromosomes)
    size = resolution or inputs.compartment_resolution()
    tracks = orienting_track(track, fasta, genes, inputs.chromsizes, size)
    holds_counts = all(each.holds_counts for each in inputs.maps)

    def compare(chrom: str) -> pd.DataFrame:
        libraries = [each.read(chrom, size) for each in inputs.maps]
        return compare_chromosome(libraries, design, holds_counts, tracks(chrom))

    table = pd.concat(parallel_map(compare, inputs.chromosomes, threads), ignore_index=True)
    write_table(with_calls(table, adjust, fdr, min_effect), output)

from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import (
    Chromosomes,
    Outdir,
    Question,
    deliver,
    length_option,
    named_files,
    new_app,
)

app = new_app(Question.START)


@app.command()
def check(
    samples: Annotated[Path, typer.Argument(help="The sample sheet: sample, condition, matrix.")],
    outdir: Outdir,
    contrasts: Annotated[Path | None, typer.Option(help="id, variable, reference, target.")] = None,
    tads: Annotated[Path | None, typer.Option(help="TADs to test.")] = None,
    loops: Annotated[Path | None, typer.Option(help="Loops to test.")] = None,
    ctcf: Annotated[Path | None, typer.Option(help="CTCF sites with their strand.")] = None,
    fasta: Annotated[Path | None, typer.Option(help="The genome's sequence.")] = None,
    genes: Annotated[Path | None, typer.Option(help="Genes, as BED or GTF.")] = None,
    peaks: Annotated[list[str] | None, named_files("Peaks, as BED or narrowPeak.")] = None,
    signal: Annotated[list[str] | None, named_files("A bigWig or bedGraph.")] = None,
    expression: Annotated[
        list[str] | None, named_files("Results of DESeq2, edgeR or limma, named by their contrast.")
    ] = None,
    design: Annotated[
        str | None, typer.Option(help="A formula over the sheet's columns, such as '~ donor + condition'.")
    ] = None,
    svs: Annotated[Path | None, typer.Option(help="Structural variants, as BED, BEDPE or VCF.")] = None,
    block: Annotated[
        str | None,
        typer.Option(help="The sheet's column to block on, or none. By default batch, if it can be."),
    ] = None,
    resolution: Annotated[
        int | None, length_option("Bin size for TADs. By default it follows the depth.")
    ] = None,
    skip_loops: Annotated[bool, typer.Option("--skip-loops", help="Plan no bin size for loops.")] = False,
    chromosomes: Chromosomes = None,
    staged: Annotated[
        Path | None, typer.Option(help="For workflows: a folder with row R's files as R.map and R.bins.")
    ] = None,
) -> None:
    """Check a sample sheet and its files, tell all problems at once, and write the plan of a run.

    Example: hicdelta check samples.csv --tads tads.bed --outdir checked
    """
    checked = api.check(
        samples,
        contrasts=contrasts,
        tads=tads,
        loops=loops,
        ctcf=ctcf,
        fasta=fasta,
        genes=genes,
        peaks=peaks,
        signal=signal,
        expression=expression,
        design=design,
        svs=svs,
        block=block,
        resolution=resolution,
        skip_loops=skip_loops,
        chromosomes=chromosomes,
        staged=staged,
    )
    deliver(checked, outdir)

from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.association import EnrichmentMethod
from hicdelta.tools._options import Outdir, Question, Seed, deliver, new_app

app = new_app(Question.MEANING)


@app.command()
def enrich(
    outdir: Outdir,
    tads: Annotated[Path | None, typer.Argument(help="A table of tested TADs, such as tads.tsv.")] = None,
    boundaries: Annotated[Path | None, typer.Option(help="The same contrast's boundaries.tsv.")] = None,
    loops: Annotated[Path | None, typer.Option(help="Its loops.tsv.")] = None,
    compartments: Annotated[Path | None, typer.Option(help="Its compartments.tsv.")] = None,
    genes: Annotated[Path | None, typer.Option(help="Genes, as BED, GTF or GFF.")] = None,
    expression: Annotated[
        Path | None, typer.Option(help="Results of DESeq2, edgeR or limma, as target over reference.")
    ] = None,
    peaks: Annotated[
        list[str] | None,
        typer.Option(metavar="[NAME=]FILE", help="Peaks, or any other intervals. Repeat for each set."),
    ] = None,
    svs: Annotated[Path | None, typer.Option(help="Structural variants, with their types if known.")] = None,
    method: Annotated[
        EnrichmentMethod,
        typer.Option(help="matched allows for TADs' lengths and neighbours; diffdomain is the paper's."),
    ] = "matched",
    seed: Seed = 0,
) -> None:
    """List each gene's changes, and test them against expression, peaks and structural variants.

    Example: hicdelta enrich tads.tsv --genes genes.gtf.gz --expression deseq2.csv --outdir enrichment
    """
    found = api.enrich(
        tads,
        boundaries=boundaries,
        loops=loops,
        compartments=compartments,
        genes=genes,
        expression=expression,
        peaks=peaks,
        svs=svs,
        method=method,
        seed=seed,
    )
    deliver(found, outdir)

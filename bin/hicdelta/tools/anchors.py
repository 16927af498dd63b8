from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import Output, Question, deliver, new_app

app = new_app(Question.FEATURES)


@app.command()
def anchors(
    loops: Annotated[Path, typer.Argument(help="A list of loops.")],
    output: Output,
    genes: Annotated[Path | None, typer.Option(help="Genes, as BED, GTF or GFF.")] = None,
    peaks: Annotated[
        list[str] | None, typer.Option(help="Peaks, as FILE or NAME=FILE. Repeat for more.")
    ] = None,
    ctcf: Annotated[Path | None, typer.Option(help="CTCF sites, as BED with the motif's strand.")] = None,
) -> None:
    """Find the promoters, peaks and CTCF sites at the anchors of loops.

    Example: hicdelta anchors loops.bedpe --genes genes.gtf --ctcf motifs.bed -o anchors.tsv
    """
    deliver(api.anchors(loops, genes=genes, peaks=peaks, ctcf=ctcf), output)

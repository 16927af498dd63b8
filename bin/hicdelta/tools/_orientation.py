"""The options that tell compartment A from B."""

from pathlib import Path
from typing import Annotated

import typer

Track = Annotated[
    Path | None, typer.Option(help="A bedGraph that is high in A, such as ATAC-seq or H3K27ac.")
]
Fasta = Annotated[Path | None, typer.Option(help="The genome: A is richer in GC. Used without --track.")]
Genes = Annotated[Path | None, typer.Option(help="Genes: A has more. Used without --track and --fasta.")]

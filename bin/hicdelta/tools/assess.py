from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import Outdir, Question, deliver, new_app

app = new_app(Question.STRUCTURE)


@app.command()
def assess(
    coordinates: Annotated[Path, typer.Argument(help="A coordinates.tsv, as `reconstruct` writes it.")],
    outdir: Outdir,
    contact_map: Annotated[
        list[Path] | None,
        typer.Option("--map", help="A map that the model never saw, to score it on. Several are pooled."),
    ] = None,
    compare: Annotated[Path | None, typer.Option(help="Another coordinates.tsv, to superpose.")] = None,
    distances: Annotated[
        Path | None, typer.Option(help="FISH distances: chrom, start1, end1, start2, end2, distance.")
    ] = None,
    tracing: Annotated[
        Path | None,
        typer.Option(help="Chromatin traces: trace, chrom, start, end, x, y, z; or 4DN's FOF-CT."),
    ] = None,
    first_segment: Annotated[
        str | None,
        typer.Option(help="For traces that only number their segments: the first's locus, as chr21:0-30000."),
    ] = None,
) -> None:
    """Check 3D models against another map, another model, FISH distances or chromatin traces.

    Example: hicdelta assess control.coordinates.tsv --tracing traces.csv --outdir assessment
    """
    found = api.assess(
        coordinates,
        contact_map=contact_map,
        compare=compare,
        distances=distances,
        tracing=tracing,
        first_segment=first_segment,
    )
    deliver(found, outdir)

from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import Chromosomes, Output, Question, Resolution, Threads, deliver, new_app

app = new_app(Question.FEATURES)


@app.command()
def consensus(
    maps: Annotated[list[Path], typer.Argument(help="One map for each condition, in any order.")],
    output: Output,
    matched: Annotated[
        Path | None, typer.Option(help="A folder for each map's TADs on shared boundaries, for `subtypes`.")
    ] = None,
    boundaries: Annotated[Path | None, typer.Option(help="Also write the boundaries to test here.")] = None,
    beside: Annotated[
        list[Path] | None, typer.Option(help="A further map to match, whose contacts the others hold.")
    ] = None,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """Call one set of TADs to test, from the pooled maps of all conditions.

    Example: hicdelta consensus control.mcool treated.mcool -o consensus.bed --matched lists
    """
    found = api.consensus(
        maps,
        matched=matched is not None,
        beside=beside,
        resolution=resolution,
        chromosomes=chromosomes,
        threads=threads,
    )
    deliver(found, output)
    if matched:
        found.write_matched(matched)
    if boundaries:
        found.write_boundaries(boundaries)

from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import Outdir, Question, deliver, length_option, named_files, new_app

app = new_app(Question.MEANING)


@app.command()
def signal(
    outdir: Outdir,
    signal: Annotated[list[str] | None, named_files("A bigWig or bedGraph.")] = None,
    peaks: Annotated[list[str] | None, named_files("Peaks, or any other intervals.")] = None,
    boundaries: Annotated[list[str] | None, named_files("The boundaries of a map or a contrast.")] = None,
    loops: Annotated[list[str] | None, named_files("The loops of a map or a contrast.")] = None,
    chromsizes: Annotated[
        Path | None, typer.Option(help="The chromosomes' lengths. By default as far as the sites reach.")
    ] = None,
    resolution: Annotated[int | None, length_option("Bin size. By default half that of the sites.")] = None,
) -> None:
    """Average signal and peaks around boundaries and loop anchors, and bin them for figures.

    Example: hicdelta signal --signal CTCF=ctcf.bw --boundaries wt.boundaries.tsv --outdir signal
    """
    found = api.signal(
        signal=signal,
        peaks=peaks,
        boundaries=boundaries,
        loops=loops,
        chromsizes=chromsizes,
        resolution=resolution,
    )
    deliver(found, outdir)

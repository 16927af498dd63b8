from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import Output, Question, Resolution, deliver, length_option, new_app

app = new_app(Question.VIEWS)


@app.command()
def plot(
    sources: Annotated[
        list[Path], typer.Argument(help="A run's results folder; or contact maps, the reference first.")
    ],
    output: Output,
    region: Annotated[str | None, typer.Option(help="Such as chr2:10-14Mb, chr2 or a gene's name.")] = None,
    chart: Annotated[
        str | None, typer.Option(help="In place of a region, a chart of the report, or all.")
    ] = None,
    contrast: Annotated[str | None, typer.Option(help="Of a results folder. By default, the first.")] = None,
    all_conditions: Annotated[
        bool, typer.Option("--all-conditions", help="Draw every condition's map.")
    ] = False,
    label: Annotated[list[str] | None, typer.Option(help="A title for each map, in order.")] = None,
    tads: Annotated[list[Path] | None, typer.Option(help="TADs to outline: one file, or one a map.")] = None,
    loops: Annotated[Path | None, typer.Option(help="Loops to mark, as BEDPE.")] = None,
    track: Annotated[list[Path] | None, typer.Option(help="A bigWig or bedGraph. Repeat for more.")] = None,
    peaks: Annotated[list[Path] | None, typer.Option(help="Intervals to mark. Repeat for more.")] = None,
    genes: Annotated[Path | None, typer.Option(help="BED, GTF or GFF3. By default, the run's own.")] = None,
    highlight: Annotated[list[str] | None, typer.Option(help="A locus or gene. Repeat for more.")] = None,
    unmatched: Annotated[
        bool, typer.Option("--unmatched", help="Do not match the maps across a highlighted TAD's ends.")
    ] = False,
    insulation: Annotated[bool, typer.Option("--insulation", help="Compute each map's insulation.")] = False,
    square: Annotated[bool, typer.Option("--square", help="Draw squares in place of triangles.")] = False,
    limits: Annotated[
        str | None, typer.Option(metavar="LOW,HIGH", help="Contacts at the colours' ends.")
    ] = None,
    ratio_limit: Annotated[float, typer.Option(help="The log2 ratio at the ends of its colours.")] = 1.0,
    depth: Annotated[int | None, length_option("The longest contact to show.")] = None,
    resolution: Resolution = None,
) -> None:
    """Draw a locus, or any chart of the report, for a paper: as SVG, PDF or PNG.

    Example: hicdelta plot results --region chr2:10-14Mb --track ctcf.bw -o figure.pdf
    """
    picture = api.plot(
        sources,
        region=region,
        chart=chart,
        contrast=contrast,
        all_conditions=all_conditions,
        label=label,
        tads=tads,
        loops=loops,
        track=track,
        peaks=peaks,
        genes=genes,
        highlight=highlight,
        unmatched=unmatched,
        insulation=insulation,
        square=square,
        limits=limits,
        ratio_limit=ratio_limit,
        depth=depth,
        resolution=resolution,
    )
    deliver(picture, output)

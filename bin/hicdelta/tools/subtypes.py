from pathlib import Path
from typing import Annotated

import typer

from hicdelta import api
from hicdelta.tools._options import Output, Question, deliver, new_app

app = new_app(Question.CHANGES)


@app.command()
def subtypes(
    tested: Annotated[Path, typer.Argument(help="The table that difftad wrote.")],
    output: Output,
    reference_tads: Annotated[
        Path | None, typer.Option(help="The reference's TADs: best those of `consensus --matched`.")
    ] = None,
    target_tads: Annotated[
        Path | None, typer.Option(help="The target's. Without both, subtypes are NA.")
    ] = None,
    matched: Annotated[
        bool,
        typer.Option("--matched", help="The lists are matched, so one with no TADs means that all are lost."),
    ] = False,
    bed: Annotated[Path | None, typer.Option(help="Also write the called TADs here, as BED.")] = None,
    regions: Annotated[Path | None, typer.Option(help="Also write the stretches that they make up.")] = None,
) -> None:
    """Say how each called TAD changed: in strength or pattern, or by loss, gain, split, merge or zoom.

    Example: hicdelta subtypes tested.tsv --reference-tads a.bed --target-tads b.bed -o tads.tsv
    """
    found = api.subtypes(
        tested,
        reference_tads,
        target_tads,
        matched=matched,
    )
    deliver(found, output)
    if bed:
        found.write_bed(bed)
    if regions:
        found.write_regions(regions)

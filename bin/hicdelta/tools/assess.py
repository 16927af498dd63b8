from pathlib import Path
from typing import Annotated

import typer

from hicdelta.tools._options import Outdir, new_app

app = new_app()
ANY_LENGTH = 10**10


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
    from collections.abc import Callable
    from functools import partial

    import pandas as pd

    from hicdelta.api.inputs import open_inputs
    from hicdelta.association.groups import chromosome_keys
    from hicdelta.contacts.genome import canonical, parse_region, spelled_as
    from hicdelta.errors import InputError, NotComputable
    from hicdelta.io.imaging import read_distances, read_traces
    from hicdelta.io.models import read_coordinates
    from hicdelta.io.results import write_table
    from hicdelta.structure import assessment, imaging
    from hicdelta.structure.libraries import gather
    from hicdelta.structure.neighbours import neighbour_table

    if not (contact_map or compare or distances or tracing):
        raise InputError(
            "There is nothing to check against", "Give --map, --compare, --distances or --tracing"
        )
    if distances and tracing:
        raise InputError("--distances and --tracing may differ in their units", "Give one in each run")
    models = read_coordinates(coordinates)
    chromsizes = {chrom: ANY_LENGTH for _, chrom in models}
    others = read_coordinates(compare) if compare else {}
    inputs = open_inputs(contact_map) if contact_map else None
    measured = read_distances(distances) if distances else None
    if tracing:
        locus = parse_region(first_segment, chromsizes) if first_segment else None
        measured = imaging.median_distances(read_traces(tracing, locus))
    sources = (
        (compare, [chrom for _, chrom in others]),
        (contact_map and contact_map[0], inputs.chromsizes if inputs else []),
        (distances or tracing, [] if measured is None else measured["chrom"].unique()),
    )
    for path, names in sources:
        if path and not spelled_as(chromsizes).keys() & set(map(canonical, names)):
            raise InputError(f"{path} has nothing on the models' chromosomes", "Give data for the same ones")

    rows: list[tuple[object, ...]] = []
    neighbours, pairs = [], []

    def against_map(model: pd.DataFrame, chrom: str) -> dict[str, float]:
        assert inputs
        bins, size = assessment.bins_of(model), assessment.bin_size_of(model)
        counts = [each.counts(chrom, size) for each in inputs.maps]
        if bins[-1] >= counts[0].shape[0]:
            raise InputError(f"The model runs past the end of the maps' {chrom}", "Give maps of its genome")
        table = neighbour_table(assessment.points_of(model), bins, sum(counts[1:], counts[0]))
        neighbours.append(model[["condition", "chrom", "start", "end"]].join(table))
        holds_counts = all(each.holds_counts for each in inputs.maps)
        return assessment.map_agreement(model, gather(counts, holds_counts, slice(bins[0], bins[-1] + 1)))

    for (condition, chrom), model in models.items():
        key = canonical(chrom)
        checks: dict[str, Callable[[], dict[str, float]]] = {
            f"model {name}": partial(assessment.model_agreement, model, other)
            for (name, its_chrom), other in others.items()
            if canonical(its_chrom) == key
        }
        if inputs and key in spelled_as(inputs.chromsizes):
            checks["map"] = partial(against_map, model, chrom)
        if measured is not None and len(own := measured[chromosome_keys(measured) == key]):
            pairs.append(imaging.with_model_distances(own, model).assign(condition=condition, chrom=chrom))
            checks["imaging"] = partial(imaging.imaging_agreement, pairs[-1])
        for against, check in checks.items():
            try:
                for measure, value in check().items():
                    reason = "these data do not define it" if pd.isna(value) else None
                    rows.append((condition, chrom, against, measure, value, reason))
            except NotComputable as error:
                rows.append((condition, chrom, against, None, float("nan"), str(error)))
    columns = ["condition", "chrom", "against", "measure", "value", "reason"]
    write_table(pd.DataFrame(rows, columns=columns), outdir / "assessment.tsv")
    if neighbours:
        write_table(pd.concat(neighbours), outdir / "neighbours.tsv")
    if pairs:
        write_table(pd.concat(pairs)[imaging.IMAGING_COLUMNS], outdir / "imaging.tsv")

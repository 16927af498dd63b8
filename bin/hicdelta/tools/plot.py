from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hicdelta.errors import InputError
from hicdelta.tools._options import Output, Resolution, length_option, new_app

if TYPE_CHECKING:
    import pandas as pd

    from hicdelta.api.inputs import Inputs

app = new_app()
FORMATS = ("svg", "pdf", "png")
USUAL_BINS, MOST_BINS, FEWEST_BINS = 400, 1500, 3
DEPTH_SHARE = 0.4


@dataclass
class Sources:
    inputs: "Inputs"
    names: list[str]
    tads: "list[pd.DataFrame | None]"
    tracks: "dict[str, dict[str, pd.DataFrame]]"


@app.command()
def plot(
    sources: Annotated[
        list[Path], typer.Argument(help="A run's results folder; or contact maps, the reference first.")
    ],
    region: Annotated[str, typer.Option(help="Such as chr2:10,000,000-14,000,000, chr2:10-14Mb or chr2.")],
    output: Output,
    contrast: Annotated[str | None, typer.Option(help="Of a results folder. By default, the first.")] = None,
    label: Annotated[list[str] | None, typer.Option(help="A title for each map, in order.")] = None,
    tads: Annotated[list[Path] | None, typer.Option(help="TADs to outline: one file, or one a map.")] = None,
    track: Annotated[list[Path] | None, typer.Option(help="A bedGraph to draw. Repeat for more.")] = None,
    genes: Annotated[Path | None, typer.Option(help="Genes to draw, as BED, GTF or GFF3.")] = None,
    depth: Annotated[int | None, length_option("The longest contact to show.")] = None,
    resolution: Resolution = None,
) -> None:
    """Draw a region for a paper, as SVG, PDF or PNG. Two maps are shown with their difference.

    Example: hicdelta plot results --region chr2:10-14Mb --genes genes.bed -o figure.pdf
    """
    from hicdelta.contacts.genome import parse_region
    from hicdelta.io.files import output_file
    from hicdelta.io.intervals import read_intervals, read_track
    from hicdelta.report.figure import Layer, Scene, draw
    from hicdelta.report.region import Frame, cut

    kind = output.suffix[1:].lower()
    if kind not in FORMATS:
        raise InputError(f"{output} does not name a format", "End it in .svg, .pdf or .png")
    found = _of_run(sources[0], contrast) if len(sources) == 1 and sources[0].is_dir() else _of_maps(sources)
    maps, chromsizes = found.inputs.maps, found.inputs.chromsizes
    chrom, start, end = parse_region(region, chromsizes)
    size = resolution or _bin_size(found.inputs, end - start)
    first, stop = start // size, -(-end // size)
    if not FEWEST_BINS <= stop - first <= MOST_BINS:
        raise InputError(
            f"{region} has {stop - first:,} bins of {size:,} bp",
            f"Choose a region or --resolution that gives {FEWEST_BINS} to {MOST_BINS:,}",
        )
    if (label and len(label) != len(maps)) or (tads and len(tads) not in (1, len(maps))):
        raise InputError(
            f"There are {len(maps)} maps", "Give one --label for each, and one --tads for each or all"
        )
    if tads:
        found.tads = [read_intervals(path, chromsizes) for path in tads] * (len(maps) // len(tads))
    names = [path.name for path in track or []]
    for path in track or []:
        title = path.name if names.count(path.name) == 1 else str(path)
        found.tracks[title] = {"": read_track(path, chromsizes)}
    diagonals = min(depth or (end - start) * DEPTH_SHARE, end - start) / size
    frame = Frame(first, stop, max(round(diagonals), 1) + 1)
    layers = [
        Layer(name, cut(each.read(chrom, size), [frame])[0], outlines)
        for each, name, outlines in zip(maps, label or found.names, found.tads, strict=True)
    ]
    named = read_intervals(genes, chromsizes) if genes else None
    counts = all(each.holds_counts for each in maps)
    picture = draw(Scene(chrom, start, end, size, frame, layers, counts, found.tracks, named), kind)
    with output_file(output) as draft:
        draft.write_bytes(picture)


def _of_maps(paths: list[Path]) -> Sources:
    from hicdelta.api.inputs import open_inputs

    inputs = open_inputs(paths)
    return Sources(inputs, [each.name for each in inputs.maps], [None] * len(paths), {})


def _of_run(folder: Path, contrast: str | None) -> Sources:
    """A contrast's two groups or, in a run without contrasts, all groups."""
    from hicdelta.api.inputs import open_inputs
    from hicdelta.io.results_folder import ResultsFolder

    files = ResultsFolder(folder)
    names = {group.id: group.name for group in files.plan.groups}
    pairs = {each.id: [each.reference, each.target] for each in files.plan.contrasts}
    if contrast is not None and contrast not in pairs:
        raise InputError(
            f"The run has no contrast {contrast}", f"Its contrasts are: {', '.join(pairs) or 'none'}"
        )
    contrast = contrast or next(iter(pairs), None)
    groups = pairs[contrast] if contrast else list(names)
    tracks = {
        kind.capitalize(): lines
        for kind in ("insulation", "compartments")
        if (lines := {names[g]: table for g in groups if (table := files.track(g, kind)) is not None})
    }
    inputs = open_inputs([folder / "maps" / f"{group}.mcool" for group in groups])
    return Sources(inputs, [names[g] for g in groups], [files.tads(g, contrast) for g in groups], tracks)


def _bin_size(inputs: "Inputs", length: int) -> int:
    """That of TADs, or as much coarser as a long region needs."""
    from hicdelta.contacts.resolution import ROUND_SIZES

    finest = inputs.tad_resolution()
    least = finest * -(-length // (finest * USUAL_BINS))
    return next((size for size in ROUND_SIZES if least <= size <= 2 * least and size % finest == 0), least)

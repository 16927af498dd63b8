from pathlib import Path
from typing import Annotated, Literal

import typer

from hicdelta.tools._options import Chromosomes, Maps, Outdir, Resolution, Seed, Shard, Threads, new_app

app = new_app()


@app.command()
def reconstruct(
    maps: Maps,
    outdir: Outdir,
    name: Annotated[str | None, typer.Option(help="The condition. By default, the first map's name.")] = None,
    method: Annotated[
        Literal["poisson", "mds", "nmds", "hsa"],
        typer.Option(help="A count likelihood; metric or non-metric MDS; Hamiltonian simulated annealing."),
    ] = "poisson",
    exponent: Annotated[
        float | None,
        typer.Option(min=0.5, max=6, help="Contacts fall as distance to this power. Fitted; 3 for MDS."),
    ] = None,
    weighted: Annotated[bool, typer.Option("--weighted", help="MDS: weigh pairs by 1 / distance².")] = False,
    markov: Annotated[bool, typer.Option(help="HSA: tie each bin to the one before.")] = True,
    covariate: Annotated[
        list[Path] | None,
        typer.Option(help="HSA: a bedGraph of a bias, such as GC content or mappability. Repeat for more."),
    ] = None,
    resamples: Annotated[
        int, typer.Option(min=0, max=100, help="Random halves of the reads, for scores and uncertainty.")
    ] = 4,
    region: Annotated[str | None, typer.Option(help="Only this region, such as chr2:10Mb-14Mb.")] = None,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    shard: Shard = "1/1",
    threads: Threads = 1,
    seed: Seed = 0,
) -> None:
    """Model each chromosome in 3D from the replicates of one condition, and score it on held-out reads.

    Example: hicdelta reconstruct rep1.cool rep2.cool --name control --outdir structure
    """
    import numpy as np
    import pandas as pd

    from hicdelta.api.inputs import open_inputs
    from hicdelta.arrays import Floats
    from hicdelta.compartments.tracks import mean_signal
    from hicdelta.contacts.genome import chromosome_rng, parse_region
    from hicdelta.contacts.matrix import bin_count
    from hicdelta.contacts.resolution import for_structure, in_units
    from hicdelta.errors import InputError, NotComputable
    from hicdelta.io.intervals import read_track
    from hicdelta.io.models import file_stem, write_models
    from hicdelta.io.results import write_table
    from hicdelta.parallel import parallel_map
    from hicdelta.structure import reconstruction
    from hicdelta.structure.libraries import gather
    from hicdelta.structure.model import COORDINATE_COLUMNS

    if weighted and method not in ("mds", "nmds"):
        raise InputError(
            f"--weighted does not apply to {method}", "Leave it out, or use --method mds or nmds"
        )
    if (covariate or not markov) and method != "hsa":
        raise InputError(f"--covariate and --no-markov do not apply to {method}", "Use --method hsa")
    if region and (chromosomes or shard != "1/1"):
        raise InputError("--region already names the chromosome", "Leave out --chromosomes and --shard")
    inputs = open_inputs(maps, region.rsplit(":", 1)[0] if region else chromosomes, shard)
    name, holds_counts = name or inputs.maps[0].name, all(each.holds_counts for each in inputs.maps)
    if region:
        spans = [parse_region(region, inputs.chromsizes)]
        size = resolution or for_structure(
            [each.resolutions for each in inputs.maps], spans[0][2] - spans[0][1]
        )
    else:
        spans = [(chrom, 0, inputs.chromsizes[chrom]) for chrom in inputs.chromosomes]
        size = resolution or inputs.structure_resolution()
    windows = {chrom: slice(start // size, bin_count(end, size)) for chrom, start, end in spans}
    for chrom, window in windows.items():
        if (bins := window.stop - window.start) > reconstruction.MAX_BINS:
            raise InputError(
                f"{chrom} has {bins:,} bins of {in_units(size)}; the limit is {reconstruction.MAX_BINS:,}",
                "Choose a coarser --resolution, or a --region",
            )
    tracks = [read_track(path, inputs.chromsizes).dropna() for path in covariate or []]
    for path, track in zip(covariate or [], tracks, strict=True):
        if (track["value"] < 0).any() or not track["chrom"].isin(inputs.chromsizes).any():
            raise InputError(
                f"{path} is no bias of these maps", "Give values of 0 or more, on the maps' chromosomes"
            )

    def log_covariates(chrom: str) -> Floats | None:
        edges = np.arange(windows[chrom].stop + 1) * size
        means = [mean_signal(track[track["chrom"] == chrom], edges) for track in tracks]
        return np.ma.log(np.column_stack(means)).filled(np.nan) if tracks else None

    across = threads if len(windows) >= 2 * threads else 1  # few chromosomes share out their fits instead

    def modelled(chrom: str) -> tuple[dict[str, object], pd.DataFrame | None]:
        row: dict[str, object] = {"condition": name, "chrom": chrom, "bins": 0, "method": method}
        how = reconstruction.Method(method, exponent, weighted, markov, log_covariates(chrom))
        counts = (each.counts(chrom, size) for each in inputs.maps)
        try:
            libraries = gather(counts, holds_counts, windows[chrom])
            model, found = reconstruction.reconstruct(
                libraries, how, resamples, chromosome_rng(seed, chrom), threads // across
            )
        except NotComputable as error:
            return row | {"reason": str(error)}, None
        file = f"{file_stem(name, chrom)}.cif"
        write_models({f"{name} {chrom}, {in_units(size)} bins": model}, outdir / file)
        return row | found | {"file": file}, model.table(name, chrom, inputs.chromsizes[chrom], size)

    results = parallel_map(modelled, windows, across)
    scores, tables = [row for row, _ in results], [table for _, table in results if table is not None]
    stem = file_stem(name) if shard == "1/1" else file_stem(name, shard.split("/")[0])
    coordinates = pd.concat(tables) if tables else pd.DataFrame(columns=COORDINATE_COLUMNS)
    write_table(coordinates, outdir / f"{stem}.coordinates.tsv")
    write_table(pd.DataFrame(scores, columns=reconstruction.SCORE_COLUMNS), outdir / f"{stem}.scores.tsv")

from pathlib import Path
from typing import Annotated

import typer

from hicdelta.tools._options import (
    Chromosomes,
    Outdir,
    References,
    Resolution,
    Seed,
    Targets,
    Threads,
    new_app,
)

app = new_app()


@app.command()
def superpose(
    tads: Annotated[Path, typer.Argument(help="A table of tested TADs, such as tads.tsv.")],
    reference: References,
    target: Targets,
    outdir: Outdir,
    top: Annotated[int, typer.Option(min=0, help="How many of the called TADs, largest effect first.")] = 10,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
    seed: Seed = 0,
) -> None:
    """Model the most changed TADs in both conditions, superposed: chain A is the reference, B the target.

    Example: hicdelta superpose tads.tsv --reference control.mcool --target treated.mcool --outdir changes
    """
    import pandas as pd

    from hicdelta.api.inputs import open_inputs
    from hicdelta.contacts.genome import canonical, chromosome_rng, spelled_as
    from hicdelta.contacts.resolution import in_units
    from hicdelta.errors import InputError, NotComputable
    from hicdelta.io.models import file_stem, write_models
    from hicdelta.io.results import read_table, write_table
    from hicdelta.parallel import parallel_map
    from hicdelta.structure import changes

    inputs = open_inputs([*reference, *target], chromosomes)
    size, holds_counts = resolution or inputs.tad_resolution(), all(each.holds_counts for each in inputs.maps)
    table = read_table(tads, ["chrom", "start", "end", "effect", "called"])
    table["chrom"] = table["chrom"].map(canonical).map(spelled_as(inputs.chromsizes))
    if len(table) and table["chrom"].isna().all() and not chromosomes:
        raise InputError(f"{tads} has none of the maps' chromosomes", "Give the maps that were tested")
    chosen = changes.largest_changes(table[table["chrom"].isin(inputs.chromosomes)], top)

    def on_chromosome(chrom: str) -> dict[int, dict[str, object]]:
        counts = [each.counts(chrom, size) for each in inputs.maps]
        sides, rows = (counts[: len(reference)], counts[len(reference) :]), {}
        for tad in chosen[chosen["chrom"] == chrom].itertuples():
            locus = f"{chrom}:{tad.start}-{tad.end}"
            try:
                *models, row = changes.superpose(
                    *sides, holds_counts, (tad.start, tad.end), size, chromosome_rng(seed, locus)
                )
            except NotComputable as error:
                rows[tad.Index] = {"bins": 0, "reason": str(error)}
                continue
            stem = f"models/{file_stem(f'{chrom}_{tad.start}_{tad.end}')}"
            named = dict(zip(("reference", "target"), models, strict=True))
            chains = {f"{side} around {locus}, {in_units(size)} bins": model for side, model in named.items()}
            write_models(chains, outdir / f"{stem}.cif")
            tables = [
                model.table(side, chrom, inputs.chromsizes[chrom], size) for side, model in named.items()
            ]
            write_table(pd.concat(tables), outdir / f"{stem}.tsv")
            rows[tad.Index] = row | {"file": f"{stem}.cif"}
        return rows

    found = parallel_map(on_chromosome, chosen["chrom"].unique(), threads)
    results = pd.DataFrame.from_dict(
        {tad: row for rows in found for tad, row in rows.items()}, orient="index"
    )
    summary = chosen[["chrom", "start", "end", "effect"]].join(results)
    write_table(summary.reindex(columns=changes.CHANGE_COLUMNS), outdir / "models.tsv")

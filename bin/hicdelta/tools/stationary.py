from hicdelta.tools._options import Chromosomes, Maps, Outdir, Resolution, Threads, new_app

app = new_app()
SCC_REACH = 5_000_000


@app.command()
def stationary(
    maps: Maps,
    outdir: Outdir,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """Give each map's stationary distribution and highly interacting regions, and compare the maps.

    These describe a map. They are no measure of its quality, or of a 3D model's.

    Example: hicdelta stationary rep1.cool rep2.cool --outdir replicates
    """
    import numpy as np
    import pandas as pd

    from hicdelta.api.inputs import open_inputs
    from hicdelta.contacts.matrix import band
    from hicdelta.io.results import write_table
    from hicdelta.parallel import parallel_map
    from hicdelta.replicates.scc import advised_smoothing, chromosome_scc, pair_table, smooth
    from hicdelta.structure.stationary import correlations, stationary_table

    inputs = open_inputs(maps, chromosomes)
    names, size = [each.name for each in inputs.maps], resolution or inputs.structure_resolution()

    def describe(chrom: str) -> tuple[list[pd.DataFrame], pd.DataFrame]:
        tables, bands = [], []
        for each in inputs.maps:
            counts = each.counts(chrom, size)
            starts = np.arange(counts.shape[0]) * size
            ends = np.minimum(starts + size, inputs.chromsizes[chrom])
            place = pd.DataFrame({"sample": each.name, "chrom": chrom, "start": starts, "end": ends})
            tables.append(place.join(stationary_table(counts)))
            bands.append(
                smooth(band(counts, min(SCC_REACH // size + 1, len(starts))), advised_smoothing(size))
            )
        pairs = pair_table(names, chromosome_scc(bands)[0]).drop(columns="reason").join(correlations(tables))
        pairs.insert(2, "chrom", chrom)
        unknown = pairs.isna().any(axis=1)
        return tables, pairs.assign(
            reason=unknown.map({True: "too few contacts, or a constant distribution"})
        )

    by_map, pairs = zip(*parallel_map(describe, inputs.chromosomes, threads), strict=True)
    write_table(pd.concat(own[k] for k in range(len(names)) for own in by_map), outdir / "stationary.tsv")
    write_table(pd.concat(pairs), outdir / "stationary_correlation.tsv")

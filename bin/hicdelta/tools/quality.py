from hicdelta.tools._options import Chromosomes, Maps, Outdir, Resolution, Threads, new_app

app = new_app()


@app.command()
def quality(
    maps: Maps,
    outdir: Outdir,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """Measure each sample's depth, cis share and distance decay, and place the samples by PCA.

    Example: hicdelta quality wt1.cool wt2.cool ko1.cool ko2.cool --outdir replicates
    """
    import pandas as pd

    from hicdelta.api.inputs import open_inputs
    from hicdelta.io.results import write_table
    from hicdelta.parallel import parallel_map
    from hicdelta.quality import library, pca

    inputs = open_inputs(maps, chromosomes)
    size = resolution or inputs.compartment_resolution()

    def measure(chrom: str) -> tuple[list[library.Diagonals], tuple]:
        sums, patterns = [], []
        for each in inputs.maps:
            contacts = each.read(chrom, size)
            sums.append(library.diagonals(contacts))
            patterns.append(pca.pattern(contacts, each.holds_counts))
        return sums, pca.products(patterns)

    sums, products = zip(*parallel_map(measure, inputs.chromosomes, threads), strict=True)
    analysed_bp = sum(inputs.chromsizes[chrom] for chrom in inputs.chromosomes)
    rows, decays = [], []
    for each, own in zip(inputs.maps, zip(*sums, strict=True), strict=True):
        genome = library.summed(own)
        depth = library.depth(genome, size, each.total, each.holds_counts, analysed_bp / each.library_bp)
        rows.append({"sample": each.name, **depth})
        decays.append(library.decay(genome, size).assign(sample=each.name))
    table = pd.DataFrame(rows).convert_dtypes()
    write_table(table, outdir / "quality.tsv")
    write_table(pd.concat(decays)[["sample", "distance", "frequency"]], outdir / "decay.tsv")
    write_table(table[["sample"]].join(pca.components(products)), outdir / "pca.tsv")

import typer

from hicdelta.tools._options import Chromosomes, Maps, Outdir, Resolution, Threads, new_app
from hicdelta.tools._orientation import Fasta, Genes, Track, orienting_track

app = new_app()


@app.command()
def compartments(
    maps: Maps,
    outdir: Outdir,
    track: Track = None,
    fasta: Fasta = None,
    genes: Genes = None,
    resolution: Resolution = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> None:
    """Find the A and B compartments of each map, with its saddle and compartment strength.

    Example: hicdelta compartments control.mcool treated.mcool --fasta hg38.fa.gz --outdir domains
    """
    import pandas as pd

    from hicdelta.api.inputs import open_inputs
    from hicdelta.compartments.tables import Result, chromosome_results, genome_tables
    from hicdelta.io.results import write_table
    from hicdelta.parallel import parallel_map

    inputs = open_inputs(maps, chromosomes)
    size = resolution or inputs.compartment_resolution()
    tracks = orienting_track(track, fasta, genes, inputs.chromsizes, size)

    def analyse(chrom: str) -> list[Result]:
        return chromosome_results((each.read(chrom, size) for each in inputs.maps), tracks(chrom))

    by_map = zip(*parallel_map(analyse, inputs.chromosomes, threads), strict=True)
    tables = {each.name: genome_tables(results) for each, results in zip(inputs.maps, by_map, strict=True)}
    for sample, own in tables.items():
        scored = own["compartments"][["chrom", "start", "end", "score"]].dropna()
        write_table(scored, outdir / f"{sample}.compartments.bedGraph", header=False)
        for reason, rows in own["compartment_chromosomes"].groupby("reason"):
            verdict = "A and B are unassigned" if rows["component"].notna().any() else "no scores"
            typer.echo(f"{sample}: {verdict} on {len(rows)} chromosome(s): {reason}.", err=True)
    for name in own:
        joined = pd.concat({sample: own[name] for sample, own in tables.items()}, names=["sample"])
        write_table(joined.reset_index("sample"), outdir / f"{name}.tsv")

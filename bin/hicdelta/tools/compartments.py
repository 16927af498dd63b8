from hicdelta import api
from hicdelta.tools._options import Chromosomes, Maps, Outdir, Question, Resolution, Threads, deliver, new_app
from hicdelta.tools._orientation import Fasta, Genes, Track

app = new_app(Question.FEATURES)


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
    found = api.compartments(
        maps,
        track=track,
        fasta=fasta,
        genes=genes,
        resolution=resolution,
        chromosomes=chromosomes,
        threads=threads,
    )
    deliver(found, outdir)

from hicdelta import api
from hicdelta.tools._options import Chromosomes, Maps, Outdir, Question, Resolution, Threads, deliver, new_app

app = new_app(Question.REPLICATES)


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
    found = api.quality(maps, resolution=resolution, chromosomes=chromosomes, threads=threads)
    deliver(found, outdir)

from hicdelta import api
from hicdelta.tools._options import Chromosomes, Maps, Outdir, Question, Resolution, Threads, deliver, new_app

app = new_app(Question.STRUCTURE)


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
    found = api.stationary(maps, resolution=resolution, chromosomes=chromosomes, threads=threads)
    deliver(found, outdir)

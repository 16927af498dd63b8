"""Each feature's score in each sample."""

from hicdelta.api.arguments import Chromosomes, File, Length, Threads, base_pairs
from hicdelta.api.inputs import Maps, open_inputs
from hicdelta.api.intervals import TableSource, as_tads
from hicdelta.api.orientation import orienting_track
from hicdelta.api.score_sets import ScoreSet
from hicdelta.api.scoring import score_compartment_bins, score_features, wanted_boundaries, wanted_tads
from hicdelta.api.step import step
from hicdelta.io.maps import require_distinct


@step
def score(
    maps: Maps,
    *,
    tads: TableSource | None = None,
    boundaries: TableSource | None = None,
    track: TableSource | None = None,
    fasta: File | None = None,
    genes: TableSource | None = None,
    resolution: Length | None = None,
    compartment_resolution: Length | None = None,
    shard: str = "1/1",
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> ScoreSet:
    """Scores TADs, boundaries and compartment bins in every map, for `compare` and `gather`.

    It also measures each map's distance decay, background and copy number. Memory does not grow with the
    number of maps.

    Args:
        maps: One for each library.
        tads, boundaries: The features to score. `consensus` finds both.
        track, fasta, genes: The first that is given tells compartment A from B.
        resolution: The bin size for TADs and boundaries.
        shard: I/N, for the I-th of N groups of chromosomes.
    """
    inputs = open_inputs(maps, chromosomes, shard)
    require_distinct(inputs.maps, conditions=inputs.names)  # which are replicates is not known here
    coarse = base_pairs(compartment_resolution) or inputs.compartment_resolution()
    has_features = tads is not None or boundaries is not None
    size = base_pairs(resolution) or (inputs.tad_resolution() if has_features else coarse)
    with_others = chromosomes is None and shard.startswith("1/")
    features = {}
    if tads is not None:
        features["tads"] = wanted_tads(as_tads(tads, inputs.chromsizes), inputs, with_others, tads)
    if boundaries is not None:
        features["boundaries"] = wanted_boundaries(boundaries, inputs, size, with_others)
    scores = score_features(inputs, features, size, threads, everywhere=True)
    orientation = orienting_track(track, fasta, genes, inputs.chromsizes, coarse)
    scores |= score_compartment_bins(inputs, coarse, orientation, threads)
    settings = {"resolution": size, "compartment_resolution": coarse}
    return ScoreSet(
        scores=scores,
        samples=inputs.names,
        chromosomes=list(inputs.chromsizes),
        shard=shard,
        settings=settings | {"oriented_by": orientation.source},
        notes=orientation.notes,
    )

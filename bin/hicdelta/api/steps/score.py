"""Each feature's score in each sample."""

from collections.abc import Iterable
from typing import Annotated

from hicdelta.api.arguments import Chromosomes, File, Length, Option, Shard, Threads, base_pairs, labels
from hicdelta.api.inputs import Maps, open_inputs
from hicdelta.api.intervals import TableSource, as_tads
from hicdelta.api.junction_lists import junctions_for_scores
from hicdelta.api.loop_lists import as_loops
from hicdelta.api.orientation import orienting_track
from hicdelta.api.score_sets import ScoreSet
from hicdelta.api.scoring import score_kinds, wanted_boundaries, wanted_tads
from hicdelta.api.step import step
from hicdelta.differential import Method
from hicdelta.errors import InputError
from hicdelta.features import NAMES
from hicdelta.features.job import Pair
from hicdelta.io.maps import require_distinct


@step("changes", writes="file")
def score(
    maps: Maps,
    *,
    tads: TableSource | None = None,
    boundaries: TableSource | None = None,
    loops: TableSource | None = None,
    track: TableSource | None = None,
    fasta: File | None = None,
    genes: TableSource | None = None,
    junctions: TableSource | None = None,
    resolution: Length | None = None,
    compartment_resolution: Length | None = None,
    loop_resolution: Length | None = None,
    contact_resolution: Length | None = None,
    kind: Iterable[str] | None = None,
    method: Method = Method.counts,
    pair: Annotated[Iterable[str] | None, Option(metavar="A1,A2:B1,B2")] = None,
    shard: Shard = "1/1",
    baits: TableSource | None = None,
    chromosomes: Chromosomes = None,
    threads: Threads = 1,
) -> ScoreSet:
    """Score the features of every kind in every library, for `compare` and `gather`.

    It also measures each map's distance decay, background and copy number. Memory does not grow with the
    number of maps.

    Example: hicdelta score wt1.cool wt2.cool ko1.cool ko2.cool --tads consensus.bed -o scores.zip

    Args:
        maps: One contact map for each library.
        tads: The TADs to score. `consensus` finds them.
        boundaries: The boundaries to score. `consensus` finds these too.
        loops: The loops to score and pile up.
        track: A bedGraph that is high in A, such as ATAC-seq or H3K27ac.
        fasta: The genome: A is richer in GC. Used without `track`.
        genes: Genes: A has more. Used without `track` and `fasta`.
        resolution: The bin size for TADs and boundaries. By default it follows the data.
        compartment_resolution: The bin size for compartments.
        loop_resolution: The finest bin size for loops. By default it follows their anchors and the depth.
        contact_resolution: The side of the smallest tiles of contacts. By default it follows the data.
        kind: Score only this kind of feature, such as tads. By default, all that are given or need no list.
        method: For TADs: our test of counts, or DiffDomain as published.
        pair: For DiffDomain: the names of a reference's maps, and after a colon those of its target.
        shard: "I/N", for only the I-th of N groups of chromosomes of about equal length.
    """
    inputs = open_inputs(maps, chromosomes, shard, baits=baits)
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
    if loops is not None:
        features["loops"] = as_loops(loops, inputs.chromsizes)
    given = {"tads": tads, "boundaries": boundaries, "loops": loops}
    if unlisted := [name for name in labels(kind) if name in given and given[name] is None]:
        raise InputError(f"--kind {unlisted[0]} needs a list of them", f"Give it with --{unlisted[0]}")
    pairs = [_pair(text, inputs.names) for text in labels(pair)]
    if method is Method.diffdomain and tads is not None and not pairs:
        raise InputError("DiffDomain measures two conditions at a time", "Name their maps with --pair")
    orientation = orienting_track(track, fasta, genes, inputs.chromsizes, coarse)
    known = junctions_for_scores(junctions, inputs, threads, shard)
    scores = score_kinds(
        inputs,
        labels(kind) or NAMES,
        size=size,
        sizes={
            "compartments": coarse,
            "loops": base_pairs(loop_resolution),
            "contacts": base_pairs(contact_resolution),
        },
        lists=features,
        orientation=orientation,
        pairs=list(dict.fromkeys(pairs)) if method is Method.diffdomain else [],
        shard=shard,
        with_others=with_others,
        everywhere=True,
        junctions=known,
        threads=threads,
    )
    settings = {"resolution": size, "compartment_resolution": coarse, "oriented_by": orientation.source}
    scores.settings = {**settings, "method": method, **scores.settings}
    scores.notes = [*(inputs.balance_notes if has_features else []), *orientation.notes]
    return scores


def _pair(text: str, names: list[str]) -> Pair:
    sides = [side.split(",") for side in text.split(":")]
    listed = [name for side in sides for name in side]
    if len(sides) != 2 or not set(listed) <= set(names) or len(set(listed)) < len(listed):
        raise InputError(
            f"--pair {text} does not name the maps of a reference and of a target, each once",
            f"Write it as in wt1,wt2:ko1,ko2, with names among {', '.join(names)}",
        )
    reference, target = (tuple(sorted(map(names.index, side))) for side in sides)
    return reference, target

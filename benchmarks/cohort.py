"""100 samples: memory should stay flat, and time grow no faster than their number."""

from dataclasses import replace

import numpy as np

from benchmarks import genome
from benchmarks.harness import CACHE, measure, tool
from hicdelta.contacts.matrix import coarsen, thin
from hicdelta.io.maps import open_map
from hicdelta.io.maps.write import write_map

WORK = CACHE / "cohort"
CHROM, COARSE_BIN = "chr1", 100_000
SAMPLES, FEWER = 100, 20
SHARE = 1 / 3  # of a library's reads, so that each sample is as deep as a genome of 100 million contacts
MOST_MB = 2000


def cohort():
    """Each condition's maps, made once: random parts of the simulated genome's libraries."""
    maps = {False: [], True: []}
    for number, (name, is_target) in enumerate(genome.SAMPLES.items()):
        paths = [WORK / f"{name}_{k}.mcool" for k in range(SAMPLES // len(genome.SAMPLES))]
        maps[is_target] += paths
        if not paths[-1].exists():
            source, rng = open_map(genome.study() / f"{name}.cool"), np.random.default_rng(number)
            fine, coarse = (source.read(CHROM, size) for size in (genome.RESOLUTION, COARSE_BIN))
            for path in paths:
                counts = thin(fine.counts, SHARE, rng)
                summed = coarsen(counts, COARSE_BIN // genome.RESOLUTION)
                levels = [replace(fine, counts=counts), replace(coarse, counts=summed)]
                write_map(path, {CHROM: fine.length}, [levels])
    return maps[False], maps[True]


def commands(count):
    references, targets = (maps[: count // 2] for maps in cohort())
    tads = ["--tads", genome.study() / "tads.bed", "--resolution", genome.RESOLUTION]
    sides = [*(f"--reference={path}" for path in references), *(f"--target={path}" for path in targets)]
    boundaries = ["--boundaries", genome.study() / "tads.bed"]
    return {
        "difftad": tool("difftad", *sides, *tads, "-o", WORK / "tested.tsv"),
        "score": tool("score", *references, *targets, *tads, *boundaries, "-o", WORK / "scores.zip"),
    }


def samples(card):
    card.section(f"{SAMPLES} samples of {CHROM} at 10 kb, against {FEWER}, one core")
    for (name, few), many in zip(commands(FEWER).items(), commands(SAMPLES).values(), strict=True):
        before, after = measure(few), measure(many)
        card.check(f"{name}: MB", after.megabytes, at_most=MOST_MB, beside=f"from {before.megabytes:.0f}")
        beside = f"{before.seconds:.1f} s to {after.seconds:.1f}"
        card.check("  growth of time", after.seconds / before.seconds, at_most=SAMPLES / FEWER, beside=beside)

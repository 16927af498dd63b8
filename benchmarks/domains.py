"""Compartments and TADs: reproducibility, CTCF, SeqMM's band, maps without TADs, time and memory."""

import itertools
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import compartments
from benchmarks.compartments import library
from benchmarks.harness import PEERS, Scorecard, measure, peer_python, real, tool
from hicdelta.arrays import Ints
from hicdelta.contacts.balance import balancing_weights
from hicdelta.contacts.matrix import Contacts, thin
from hicdelta.domains import seqmm
from hicdelta.domains.agreement import is_near, shared_share
from hicdelta.domains.callers import TadSettings, call_domains
from hicdelta.domains.chen import chen_cuts
from hicdelta.domains.insulation import insulation
from hicdelta.domains.near import near_diagonal
from hicdelta.io.intervals import read_intervals
from hicdelta.io.maps import open_map
from hicdelta.io.maps.write import write_map
from hicdelta.simulate.chromosome import random_chromosome
from hicdelta.simulate.libraries import draw_library

MAPS = {
    "primary": ("gm12878/primary.cool", "chr22", 50_000),
    "replicate": ("gm12878/replicate.cool", "chr22", 50_000),
    "gm12878": ("gm12878_imr90/gm12878.cool", "chr2", 40_000),
    "imr90": ("gm12878_imr90/imr90.cool", "chr2", 40_000),
    "wt": ("fly/wt.mcool", "chrX", 25_000),
    "zld": ("fly/zld.mcool", "chrX", 25_000),
} | {f"untreated_{k}": (f"hct116/untreated_{k}.cool", "chr22", 100_000) for k in (1, 2, 4, 5, 6)}
THINNED = {
    "GM12878 chr22": ["primary", "replicate"],
    "GM12878 and IMR90 chr2": ["gm12878", "imr90"],
    "fly chrX": ["wt", "zld"],
    "HCT116 chr22": ["untreated_1", "untreated_4"],
}
THINNINGS = 3
WINDOWS = (3, 5, 10)  # of cooltools, in bins
BANDS = (500_000, 2_000_000, 6_000_000)  # of SeqMM
CHR1 = 249_250_621
SEED = 9200

Calls = dict[str, Ints]  # a map's boundaries by each method, all of one count


def score(card: Scorecard) -> None:
    maps = {name: open_map(real(path)).read(chrom, size) for name, (path, chrom, size) in MAPS.items()}
    _boundaries(card, maps)
    _band_width(card)
    _without_tads(card)
    _cost(card)


def _boundaries(card: Scorecard, maps: dict[str, Contacts]) -> None:
    rng, tenths = np.random.default_rng(SEED), {}
    for label, names in THINNED.items():
        tenths[label] = [(name, f"{name}_tenth{k}") for name in names for k in range(THINNINGS)]
        maps |= {
            tenth: library(thin(maps[name].counts, 0.1, rng), maps[name]) for name, tenth in tenths[label]
        }
    tables = _cooltools_tables(maps)
    calls = {name: _matched_calls(maps[name], tables[name]) for name in maps}
    replicates = {
        "GM12878 chr22": [("primary", "replicate")],
        "HCT116 chr22": list(itertools.combinations([name for name in MAPS if "untreated" in name], 2)),
    }
    for title, sets in (("replicates", replicates), ("full and 1/10 depth", tenths)):
        card.section(f"Boundaries of {title}: agreement within one bin, above chance, at a matched count")
        rows = {
            label: pd.DataFrame([_agreement(calls[a], calls[b], maps[a]) for a, b in pairs]).mean()
            for label, pairs in sets.items()
        }
        _against_rivals(card, pd.DataFrame(rows))

    card.section("CTCF peaks within one bin of a boundary, over those around any position")
    peaks = read_intervals(real("hg19/gm12878_ctcf.broadPeak.gz"))
    rows = {f"{maps[name].chrom} of {name}": _ctcf(calls[name], maps[name], peaks) for name in list(MAPS)[:3]}
    _against_rivals(card, pd.DataFrame(rows))

    card.section("Insulation score against cooltools on the same balanced map: correlation")
    for name in ("primary", "wt"):
        theirs = tables[name][f"log2_insulation_score_{10 * maps[name].resolution}"]
        card.check(name, theirs.corr(pd.Series(insulation(near_diagonal(maps[name]), 10))), at_least=0.999)


def _against_rivals(card: Scorecard, scores: pd.DataFrame) -> None:
    """`scores` has a row a method and a column a data set. Each rival runs at its best setting overall."""
    means = scores.mean(axis=1)
    rivals = [means.filter(like=name).idxmax() for name in ("cooltools", "SeqMM")]
    for label, column in scores.items():
        card.show(str(label), column["default"], "; ".join(f"{name}: {column[name]:.3f}" for name in rivals))
    for name in rivals:
        card.check(f"mean, against {name}", means["default"], at_least=means[name])


def _cooltools_tables(maps: dict[str, Contacts]) -> dict[str, pd.DataFrame]:
    with tempfile.TemporaryDirectory() as scratch:
        paths = {name: Path(scratch) / f"{name}.cool" for name in maps}
        for name, contacts in maps.items():
            write_map(paths[name], {contacts.chrom: contacts.length}, [[contacts]])
        windows = ",".join(map(str, WINDOWS))
        measure([peer_python("cooltools"), PEERS / "cooltools_insulation.py", windows, *paths.values()])
        return {name: pd.read_csv(path.with_suffix(".tsv"), sep="\t") for name, path in paths.items()}


def _matched_calls(contacts: Contacts, cooltools: pd.DataFrame) -> Calls:
    """cooltools gives its strongest minima, and SeqMM gets the cluster count that comes nearest.

    Where a window has fewer minima than the default has boundaries, all methods are cut to that count.
    """
    ours = call_domains(contacts, TadSettings()).boundaries
    strengths = {"default": ours.set_index(ours["position"] // contacts.resolution)["strength"]}
    for bins in WINDOWS:
        strengths[f"cooltools, {bins} bins"] = cooltools[f"boundary_strength_{bins * contacts.resolution}"]
    count = min(each.count() for each in strengths.values())
    calls = {method: np.sort(each.nlargest(count).index) for method, each in strengths.items()}
    for width in BANDS:
        weights = seqmm.log_band(contacts, width // contacts.resolution)
        tries = [_seqmm_cuts(weights, clusters) for clusters in (count + 1, count * 4 // 5, count * 3 // 5)]
        nearest = min(tries, key=lambda cuts: abs(len(cuts) - count))
        calls[f"SeqMM, {width / 1e6:g} Mb"] = np.flatnonzero(contacts.valid)[nearest]
    return calls


def _seqmm_cuts(weights: np.ndarray, clusters: int) -> Ints:
    return seqmm.label_cuts(seqmm.spectral_clusters(weights, clusters, np.random.default_rng(SEED)))


def _agreement(first: Calls, second: Calls, contacts: Contacts) -> dict[str, float]:
    """0 is what boundaries at random unmasked positions would share, and 1 is all."""
    anywhere, scores = np.flatnonzero(contacts.valid), {}
    for method in first:
        a, b = first[method], second[method]
        chance = np.average(
            [is_near(anywhere, b).mean(), is_near(anywhere, a).mean()], weights=[len(a), len(b)]
        )
        scores[method] = (shared_share(a, b) - chance) / (1 - chance)
    return scores


def _ctcf(calls: Calls, contacts: Contacts, peaks: pd.DataFrame) -> dict[str, float]:
    peaks = peaks[peaks["chrom"] == contacts.chrom]
    centres = np.sort((peaks["start"] + peaks["end"]) / 2 / contacts.resolution)

    def density(positions: np.ndarray) -> float:
        return np.mean(np.searchsorted(centres, positions + 1) - np.searchsorted(centres, positions - 1))

    # A boundary of cooltools is a bin, and ours lie between two.
    usual = density(np.flatnonzero(contacts.valid))
    return {method: density(cuts + 0.5 * ("cooltools" in method)) / usual for method, cuts in calls.items()}


def _band_width(card: Scorecard) -> None:
    card.section("Type-2 SeqMM on GM12878 chr22 at 100 kb: boundaries kept when the band widens by 200 kb")
    contacts = open_map(real("gm12878/primary.cool")).read("chr22", 100_000)
    weights, clusters = seqmm.log_band(contacts, 202), seqmm.cluster_count(contacts)
    methods: dict[str, Callable] = {"SeqMM": lambda band: _seqmm_cuts(band, clusters), "Chen": chen_cuts}
    minima = seqmm.summation_minima(weights[:, :61])
    chance = f"any position: {is_near(np.arange(len(weights)), minima).mean():.3f}"
    for method, cuts_of in methods.items():
        for label, widths in (("under 2 Mb", range(2, 19, 2)), ("2 to 20 Mb", range(20, 201, 10))):
            cuts = seqmm.band_sweep(weights, {*widths, *(width + 2 for width in widths)}, cuts_of)
            card.show(f"{method}, {label}", np.mean([shared_share(cuts[w], cuts[w + 2]) for w in widths]))
        card.show(
            f"{method}, 6 Mb: share at minima of the summation", is_near(cuts[60], minima).mean(), chance
        )


def _without_tads(card: Scorecard) -> None:
    card.section("A simulated 100 Mb with distance decay and biases alone: TADs called")
    rng = np.random.default_rng(SEED)
    for size, contacts in ((10_000, 10**7), (50_000, 10**5), (50_000, 10**8), (250_000, 10**7)):
        truth = random_chromosome(10**8 // size, size, rng)
        flat = replace(truth, sites=[], compartments=(np.zeros(len(truth.bias)),) * 2)
        counts = draw_library(flat, False, contacts, 0.05, rng)
        found = call_domains(Contacts("chr1", 10**8, size, counts, balancing_weights(counts)), TadSettings())
        label = f"{size // 1000} kb, {contacts:,} contacts"
        card.show(label, len(found.tads), f"{len(found.boundaries)} boundaries")


def _cost(card: Scorecard) -> None:
    card.section("Simulated human chr1 at 10 kb, 24 M contacts: whole commands on one balanced map")
    rng = np.random.default_rng(SEED)
    counts = draw_library(random_chromosome(CHR1 // 10_000 + 1, 10_000, rng), False, 24e6, 0.05, rng)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "chr1.cool"
        write_map(path, {"chr1": CHR1}, [[Contacts("chr1", CHR1, 10_000, counts, balancing_weights(counts))]])
        ours = measure(tool("tads", path, "--resolution", 10_000, "--outdir", scratch))
        peer = peer_python("cooltools").with_name("cooltools")
        theirs = measure(
            [peer, "insulation", "--ignore-diags", 2, path, 100_000, "-o", path.with_suffix(".tsv")]
        )
    card.check("peak memory, MB", ours.megabytes, at_most=1000, beside=f"cooltools: {theirs.megabytes:.0f}")
    seconds = f"{ours.seconds:.1f} s against {theirs.seconds:.1f} s"
    card.check(
        "times faster than cooltools insulation", theirs.seconds / ours.seconds, at_least=3, beside=seconds
    )


if __name__ == "__main__":
    scorecard = Scorecard()
    compartments.score(scorecard)
    score(scorecard)
    scorecard.finish()

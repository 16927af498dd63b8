"""The default test on maps without raw counts, beside that on their counts and beside DiffDomain."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import ndimage, sparse

from benchmarks.both_tests import FDR, FIRST_SEED, Trial, counted, like, share_called
from benchmarks.both_tests import chromosome as real_chromosome
from benchmarks.harness import real
from benchmarks.planted_changes import RUNS, SETTINGS, SHAPES, SOURCES, dealt
from benchmarks.real_changes import CHANGES, NULLS, trial
from hicdelta import api
from hicdelta.contacts.matrix import thin
from hicdelta.differential.normalised import as_noisy_as_counts

MUTANTS = ("delB", "delBs", "invF")


def balanced(raw, alter=lambda library, side: library):
    """The same trial, from the balanced values alone. `alter` gets each library, and 0 or 1 for its side."""
    sides = [
        [replace(each, counts=as_noisy_as_counts(alter(each, number))) for each in side]
        for number, side in enumerate((raw.reference, raw.target))
    ]
    return Trial(*sides, raw.listed)


def thinned(library, share=0.05):
    return like(library, thin(library.counts, share, np.random.default_rng(FIRST_SEED)))


def smoothed(library, _side):
    """As by an imputation: a shallow map, whose neighbouring pixels share their noise."""
    shallow = thinned(library)
    square = ndimage.gaussian_filter(np.nan_to_num(shallow.balanced_window()), 1)
    return replace(shallow, counts=sparse.csr_array(np.triu(square)), weights=shallow.weights * 0 + 1)


def score(card):
    _nulls(card)
    _changes(card)
    _planted(card)
    _epha4(card)


def _nulls(card):
    card.section("Normalised maps of one condition: share of TADs called, in the worst comparison")
    trials = [trial(*pair) for pairs in NULLS.values() for pair in pairs]
    card.show("from the counts", max(share_called(each.tads()) for each in trials), _all(trials, Trial.tads))
    card.show(
        "by DiffDomain",
        max(share_called(each.diffdomain()) for each in trials),
        _all(trials, Trial.diffdomain),
    )
    for label, alter in {
        "balanced": lambda library, side: library,
        "one side at a twentieth of the depth": lambda library, side: library if side else thinned(library),
        "shallow and smoothed": smoothed,
    }.items():
        tables = [balanced(each, alter).tads() for each in trials]
        card.check(label, max(map(share_called, tables)), at_most=FDR, beside=f"in all {counted(tables)}")


def _all(trials, test):
    return f"in all {counted([test(each) for each in trials])}"


def _changes(card):
    card.section("Normalised maps that differ: share of TADs called")
    for study, pair in CHANGES.items():
        for label, raw in (("replicated", trial(*pair)), ("one a side", trial(pair[0][:1], pair[1][:1]))):
            tads = balanced(raw).tads()
            beside = f"{counted(tads)}; counts {counted(raw.tads())}; DiffDomain {counted(raw.diffdomain())}"
            card.show(f"{study}, {label}", share_called(tads), beside)


def _planted(card):
    card.section("Planted in GM12878, 2 × 2, then balanced")
    source, tables = real_chromosome(*SOURCES["GM12878"]), []
    for kind in SHAPES:
        for fraction, size in SETTINGS:
            for run in range(RUNS // 2):
                rng = np.random.default_rng([FIRST_SEED, run])
                raw = Trial(*dealt(source, rng, 1 / fraction, [kind], size))
                planted = raw.listed["change"] != "none"
                others = {"counts": raw.tads()["called"], "diffdomain": raw.diffdomain()["called"]}
                tables.append(balanced(raw).tads().assign(planted=planted, size=size, kind=kind, **others))
    table = pd.concat(tables, ignore_index=True)
    true = table[table["planted"]]
    beside = f"{counted(true)}; counts {true['counts'].sum()}; DiffDomain {true['diffdomain'].sum()}"
    card.show("share found", share_called(true), beside)
    called = table[table["called"].fillna(False)]
    card.check(
        "false share of the calls", 1 - called["planted"].mean(), at_most=FDR, beside=f"of {len(called)}"
    )
    stronger = true[true["kind"].str.startswith("strength")]
    card.show("strength over the planted one", (stronger["strength"] / stronger["size"]).abs().median())


def _epha4(card):
    card.section(
        "Epha4, as published with KR weights: share called, of the TADs that no rearrangement touches"
    )
    maps = {name: real(f"epha4_capture/{name}.cool") for name in ("wt", *MUTANTS)}
    tads = api.consensus(maps)
    for name in MUTANTS:
        sides = [maps["wt"]], [maps[name]], tads
        junctions = api.junctions({each: maps[each] for each in ("wt", name)})
        ours, theirs = api.difftad(*sides), api.difftad(*sides, method="diffdomain", junctions=junctions)
        card.check(
            name, share_called(ours), at_most=FDR, beside=f"{counted(ours)}; DiffDomain {counted(theirs)}"
        )

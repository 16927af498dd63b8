"""The sentences of the methods paragraph. A setting that the run did not record is not stated."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from hicdelta import __version__
from hicdelta.compartments import MIN_SCORE_CHANGE
from hicdelta.contacts.resolution import in_units
from hicdelta.plan import Contrast
from hicdelta.report import features, trust
from hicdelta.report.run import ALL_CONDITIONS, Run
from hicdelta.report.wording import listed

ADJUSTMENTS = {
    "bh": "Benjamini and Hochberg 1995",
    "by": "Benjamini and Yekutieli",
    "holm": "Holm",
    "hommel": "Hommel",
    "bonferroni": "Bonferroni",
}
TAD_CALLERS = {
    "seqmm": " by Type-2 sequence-based multiscale modelling (Xia 2018)",
    "chen": " by recursive Fiedler splitting (Chen et al. 2016)",
    "nested": " as nested squares that stand out from their flanks, between significant dips in the "
    "contacts that cross each position",
}
DIFFDOMAIN = "Each TAD was tested for change with DiffDomain (Hua et al. 2024), on the merged replicates."
SCORES = {
    "tads": "In each library, a TAD was scored by its contacts over those that cross its ends at the same "
    "distances, and by the contacts across places within it.",
    "boundaries": "A boundary was scored by the contacts on its two sides over those across it.",
    "loops": "A loop was scored by its contacts over those of its surroundings.",
    "compartments": "Each bin was given a compartment score in each library.",
}
MODEL = (
    "Scores were compared between conditions in a linear model, with counting noise and a moderated variance "
    "between libraries"
)
FIRST_TESTS = {  # those of a results folder of format 1
    "tads": "Each TAD was tested for change with a model of raw counts that allows for depth, bin biases, "
    "each sample's distance decay and variation between replicates",
    "compartments": "Each bin's compartment score was compared between conditions",
}
EXPRESSION = (
    "Changes of expression were correlated with those of the features, allowing for the likeness of "
    "neighbours along the genome."
)
FITS = {
    "poisson": "by maximising a Poisson likelihood of all pairs of bins, with a fitted exponent",
    "mds": "by multidimensional scaling",
    "nmds": "by non-metric multidimensional scaling",
    "hsa": "with HSA's model",
}
ORIENTATIONS = {"fasta": "GC content", "genes": "gene density", "track": "a track of active chromatin"}


def opening(run: Run) -> list[str]:
    versions = run.files.versions
    nextflow = versions.get("Nextflow")
    engine = f", run by Nextflow {nextflow} (Di Tommaso et al. 2017)" if nextflow else ""
    return [f"Hi-C contact maps were analysed with hicdelta {versions.get('hicdelta', __version__)}{engine}."]


def notes(run: Run) -> list[str]:
    """The plan's notes, but for those on a test that the data then did not allow."""
    tests = [ALL_CONDITIONS, *(contrast.id for contrast in run.plan.contrasts)]
    ran = {each.id for each in features.comparisons(run) if features.tested(run, each)}
    skipped = tuple(
        f"{test} {verb} " for test in tests if test not in ran for verb in ("allows", "does not allow")
    )
    return [note for note in run.plan.notes if not note.startswith(skipped)]


def samples(run: Run) -> list[str]:
    sentences = [
        "Poorly covered bins were masked, and each chromosome was balanced by iterative correction "
        "(Imakaev et al. 2012)."
        if run.plan.holds_counts
        else "Maps that held normalised values were balanced again only where they were coarsened or merged."
    ]
    if run.files.file("replicates/scc.tsv") and len(run.plan.samples) > 1:
        size = in_units(_used(run, "scc", "resolution", run.plan.resolutions.compartments))
        reach, h = _used(run, "scc", "max_distance"), _used(run, "scc", "smoothing")
        detail = f", up to {in_units(reach)} apart and with a smoothing of h = {h}" if reach else ""
        maps = "Balanced maps" if "balanced_scc" in trust.pairs(run) else "Samples"
        sentences.append(
            f"{maps} were compared by the stratum-adjusted correlation (Yang et al. 2017) "
            f"in {size} bins{detail}."
        )
    return sentences


def domains(run: Run, tads: bool, compartments: bool) -> list[str]:
    sizes, params, sentences = run.plan.resolutions, run.files.params, []
    if compartments:
        size = in_units(_used(run, "compartments", "resolution", sizes.compartments))
        given = next((name for name in ORIENTATIONS if params.get(name)), None)
        guide = ORIENTATIONS.get(_used(run, "compartments", "oriented_by", given), "an annotation")
        sign = f", with its sign set by {guide}" if run.oriented else "; A and B were not assigned"
        sentences.append(
            f"Compartments were scored in each condition's merged map, in {size} bins, "
            f"by an eigenvector of observed over expected contacts (Lieberman-Aiden et al. 2009){sign}."
        )
    if tads and sizes.tads:
        size = in_units(_used(run, "tads", "resolution", sizes.tads))
        caller = TAD_CALLERS.get(_used(run, "tads", "method", params.get("tad_method")), "")
        window = _used(run, "tads", "window")
        detail = f", with a window of {in_units(window)}" if window else ""
        sentences.append(
            f"TADs were called in {size} bins{caller}, and insulation was computed as by "
            f"Crane et al. 2015{detail}."
        )
    return sentences


def loops(run: Run) -> list[str]:
    if run.files.params.get("loops"):
        return []
    sizes, fdr = _used(run, "loops", "resolution"), _used(run, "loops", "fdr")
    detail = (
        f", in bins of {listed(map(in_units, sizes))} and at a false-discovery rate of {fdr}" if sizes else ""
    )
    return [
        "Loops were called as dots that stand out from each of their local backgrounds, in one set for all "
        f"conditions{detail}."
    ]


def tests(run: Run, contrast: Contrast, tables: Mapping[str, pd.DataFrame]) -> list[str]:
    """`tables` holds the kinds of feature that the contrast tested."""
    by_diffdomain = "tads" in tables and tables["tads"]["method"].eq("diffdomain").any()
    modelled = [kind for kind in SCORES if kind in tables and not (kind == "tads" and by_diffdomain)]
    block = (
        f", with {contrast.block or trust.block_column(run)} as a blocking factor" if contrast.blocks else ""
    )
    sentences = [DIFFDOMAIN] if by_diffdomain else []
    if not run.is_first_format:
        sentences += [SCORES[kind] for kind in modelled]
        sentences += [f"{MODEL}{block}."] if modelled else []
        sentences += [
            f"The test was for a change of more than {least} in log2."
            for least in run.files.used("compare", "min_effect")
            if set(modelled) - {"compartments"}
        ]
    else:
        sentences += [f"{FIRST_TESTS[kind]}{block}." for kind in modelled]
    if modelled and contrast.term:
        title = run.title(contrast)
        sentences.append(
            f"For {title}, the design was {run.plan.formula}, and the tested term {contrast.term}."
        )
    if tables and (rule := _rule(run)):
        sentences.append(f"A call needed a {rule}.")
    if "compartments" in tables:
        least = _used(run, "compare", "compartment_min_effect")
        least = _used(run, "diffcomp", "min_effect", MIN_SCORE_CHANGE) if least is None else least
        sentences.append(f"A compartment score had to change by at least {least} SD.")
    if "tads" in tables:
        sentences.append("Changed TADs were given subtypes after Hua et al. 2024.")
    if run.contrast_table(contrast, "expression") is not None:
        sentences.append(EXPRESSION)
    if column := trust.confounded_with(run, contrast):
        title = run.title(contrast)
        sentences.append(f"In {title}, {column} was confounded with the condition, and was not allowed for.")
    return sentences


def structure(run: Run, scores: pd.DataFrame) -> list[str]:
    fits = listed(FITS.get(method, method) for method in scores["method"].dropna().unique())
    known = scores["heldout_score"].notna().any()
    scored = ", and scored on held-out reads against distance decay alone" if known else ""
    size = in_units(_used(run, "reconstruct", "resolution", run.plan.resolutions.structure))
    sentences = [f"Each chromosome was modelled in 3D in {size} bins {fits}{scored}."]
    if run.files.file("structure/stationary.tsv"):
        sentences.append("Stationary distributions were computed as by Segal and Fletez-Brant 2020.")
    return sentences


def _used(run: Run, step: str, setting: str, unrecorded: Any = None) -> Any:
    """The value that a step really used, which options in a user's config can make differ from the plan's."""
    return next(iter(run.files.used(step, setting)), unrecorded)


def _rule(run: Run) -> str:
    fdr, adjust = run.setting("fdr"), run.setting("adjust")
    if fdr is None or adjust not in ADJUSTMENTS:
        return ""
    return f"p-value of at most {fdr} after genome-wide adjustment ({ADJUSTMENTS[adjust]})"

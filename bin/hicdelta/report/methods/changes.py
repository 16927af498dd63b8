"""The sentences of Methods on the tests of changes."""

import pandas as pd

from hicdelta.contacts.resolution import in_units
from hicdelta.features.kind import Kind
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
MODEL = (
    "Scores were compared between conditions in a linear model, with counting noise and a moderated variance "
    "between libraries"
)
FIRST_TESTS = {  # those of a results folder of format 1
    "tads": "Each TAD was tested for change with a model of raw counts that allows for depth, bin biases, "
    "each sample's distance decay and variation between replicates",
    "compartments": "Each bin's compartment score was compared between conditions",
}
OFFSETS = (
    "Each library was measured against the pool of all, allowing for its own bin biases, distance decay and "
    "background of random ligation. Where libraries differed in copy number, the contacts across each step "
    "were left out."
)
BALANCED = (
    "As some maps held no raw counts, all were compared as balanced. Each library's counting noise was read "
    "from the scatter of its neighbouring pixels, and it was measured against the pool of all."
)
GENOME = (
    "Each kind of feature as a whole, the distance decay and the background were also tested for a shift "
    "between conditions, with libraries as the replicates."
)


def _tested(run: Run) -> dict[Kind, pd.DataFrame]:
    """Each kind that any comparison tested, with its first table."""
    found: dict[Kind, pd.DataFrame] = {}
    for comparison in features.comparisons(run):
        for kind, rows in features.with_tests(features.tested(run, comparison)):
            found.setdefault(kind, rows)
    return found


def _modelled(run: Run) -> list[Kind]:
    """The kinds that the linear model tested, as DiffDomain's TADs are not."""
    return [
        kind
        for kind, rows in _tested(run).items()
        if "method" not in rows or rows["method"].ne("diffdomain").all()
    ]


def score(run: Run) -> list[str]:
    modelled, said = _modelled(run), []
    if not run.is_first_format and run.plan.holds_counts:
        said.append(OFFSETS)
    elif not run.is_first_format and {"tads", "boundaries"} & {kind.id for kind in modelled}:
        said.append(BALANCED)
    for kind, rows in _tested(run).items():
        is_first = run.is_first_format and kind in modelled
        said.append(f"{FIRST_TESTS[kind.id]}." if is_first else kind.words_for(rows).scoring)
        if size := run.used("score", f"{kind.prefix}_resolution"):
            said.append(f"The test of {kind.words.plural} used {in_units(size)} bins.")
    return said or ["No feature could be scored."]


def gather(run: Run) -> list[str]:
    return ["Every library's scores, and its measures of the whole genome, were tabulated."]


def compare(run: Run) -> list[str]:
    modelled, tables = _modelled(run), [features.tested(run, each) for each in features.comparisons(run)]
    said = [f"{MODEL}."] if modelled and not run.is_first_format else []
    said += [run.as_given(text) for text in run.plan.reading]
    said += [text for contrast in run.plan.contrasts for text in _design(run, contrast, bool(modelled))]
    if any(features.calls_with(each, "variation_assumed") for each in tables):
        limits = _by_kind(run, modelled, "variation", "assumed_variation")
        said.append(
            "Without replicates, the variation between libraries was estimated from the two maps, "
            "but assumed to "
            f"be no more than is usual between true replicates{limits and f' (an SD of {limits})'}; "
            "those calls "
            "rest on that assumption."
        )
    if least := _by_kind(run, modelled, "min_effect", "min_effect"):
        said.append(f"The test was for a change of more than a least effect: {least}.")
    if any("padj_any" in rows for each in tables for rows in each.values()):
        said.append("A second test, for any change, found the features that differ by less.")
    fdr, adjust = run.setting("fdr"), run.setting("adjust")
    if fdr is not None and adjust in ADJUSTMENTS and _tested(run):
        said.append(
            f"A call needed a p-value of at most {fdr} after genome-wide adjustment ({ADJUSTMENTS[adjust]})."
        )
    if run.table("rearrangements/effects") is not None:
        said.append("Features whose change a rearrangement explains were not tested for a change of folding.")
    if any(run.contrast_table(each, "genome") is not None for each in run.plan.contrasts):
        said.append(GENOME)
    return [*said, *_across(run)] or ["No feature could be tested."]


def _design(run: Run, contrast: Contrast, is_modelled: bool) -> list[str]:
    title, said = run.title(contrast), []
    if is_modelled and contrast.blocks:
        said.append(
            f"{title} was tested with {run.as_given(contrast.block or trust.block_column(run))} as a "
            "blocking factor."
        )
    if is_modelled and contrast.term:
        said.append(f"For {title}, the design was {run.plan.formula}, and the tested term {contrast.term}.")
    if column := trust.confounded_with(run, contrast):
        said.append(f"In {title}, {column} was confounded with the condition, and was not allowed for.")
    return said


def _by_kind(run: Run, kinds: list[Kind], own: str, general: str) -> str:
    """As in "0.15 for TADs and loops; 0.5 for compartments", from each kind's setting or the general one."""
    names: dict[float, list[str]] = {}
    for kind in kinds:
        usual = getattr(kind, own) or run.used("compare", general)
        if (value := run.used("compare", f"{kind.prefix}_{own}", usual)) is not None:
            names.setdefault(value, []).append(kind.words.plural)
    return "; ".join(f"{value:g} for {listed(plurals, len(plurals))}" for value, plurals in names.items())


def _across(run: Run) -> list[str]:
    if all(each.id != ALL_CONDITIONS for each in features.comparisons(run)):
        return []
    said = [
        "One further test compared all conditions at once, and then each pair of them in the called features."
    ]
    if run.plan.ordered:
        order = listed((group.name for group in run.conditions), len(run.conditions))
        said.append(f"Changed features were grouped by their course over {order}.")
    return said


def subtypes(run: Run) -> list[str]:
    return ["Changed TADs were given subtypes after Hua et al. 2024, from the two conditions' own TADs."]


def pileup(run: Run) -> list[str]:
    return ["The TADs of each subtype were rescaled to one size and averaged."]


def distances(run: Run) -> list[str]:
    return ["Each two samples were compared by the share of TADs that differ between them."]

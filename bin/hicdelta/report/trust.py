"""Whether the replicates agree, and what about the samples limits trust, in plain sentences."""

import pandas as pd

from hicdelta.contacts.resolution import CONTACTS_PER_TAD_BIN, USUAL_COARSEST_TAD_BIN, in_units
from hicdelta.io.text import column_key
from hicdelta.plan import Contrast
from hicdelta.report.content import Answer, Concern, Limit
from hicdelta.report.run import Run
from hicdelta.report.sample_charts import other_copy_number, widest_difference
from hicdelta.report.wording import abridged, fixed, listed, percent, span

QUESTION = "Do the replicates agree?"
AGREES, WEAK, ASTRAY = "agrees", "agrees weakly", "closer to another condition"
UNKNOWN_CELLS = ("", "NA")
LOW_SCC = 0.8
CLEAR_MARGIN = 0.01  # of SCC; libraries of one condition differ by this much
LOW_CIS_SHARE = 0.4
UNEQUAL_DEPTH = 5
EXCESS_BACKGROUND = 0.1


def pairs(run: Run) -> pd.DataFrame:
    """The known SCCs, of balanced maps if the run has those. `within` marks two samples of a condition."""
    table = run.table("replicates/scc")
    table = pd.DataFrame(columns=["sample1", "sample2", "scc"]) if table is None else table
    table = table.assign(scc=table.get("balanced_scc", table["scc"])).dropna(subset="scc")
    group = {sample.id: sample.group for sample in run.plan.samples}
    return table.assign(within=table["sample1"].map(group) == table["sample2"].map(group))


def strays(run: Run, margin: float) -> pd.DataFrame:
    """Samples that are closer to another condition than to their own by over `margin`, the clearest first."""
    table = run.files.table("replicates/agreement.tsv")
    if table is None:
        return pd.DataFrame(columns=["sample", "name"])
    table = table.assign(
        gap=table["scc_other"] - table["scc_own"], name=table["sample"].map(run.sample_names)
    )
    return table[table["gap"] > margin].sort_values("gap", ascending=False, kind="stable")


def outliers(run: Run) -> pd.Series:
    """By id, the best SCC of each sample that agrees well with none of its replicates."""
    within = pairs(run).query("within").melt("scc", ["sample1", "sample2"])
    best = within.groupby("value", sort=False)["scc"].max()
    return best[best < LOW_SCC]


def sample_verdicts(run: Run) -> pd.Series:
    """By id, the one verdict on each sample that has a replicate, for the first screen and the table."""
    within = pairs(run).query("within")
    verdicts = pd.Series(AGREES, pd.unique(within[["sample1", "sample2"]].to_numpy().ravel()), object)
    verdicts[outliers(run).index] = WEAK
    for sample in strays(run, CLEAR_MARGIN)["sample"]:
        verdicts[sample] = ASTRAY
    return verdicts


def agreement(run: Run) -> Answer:
    if all(len(group.samples) < 2 for group in run.conditions):
        return Answer(QUESTION, "No replicates", "No condition has more than one sample.", "absent")
    known, verdicts = pairs(run), sample_verdicts(run).rename(run.sample_names)
    within, between = known["scc"][known["within"]], known["scc"][~known["within"]]
    if within.empty:
        return Answer(QUESTION, "Unknown", "No two replicates could be compared.", "absent")
    figures = f"Replicates correlate at {span(within)} (SCC)"
    figures += f"; samples of different conditions at {span(between)}." if len(between) else "."
    if len(astray := verdicts.index[verdicts == ASTRAY]):
        detail = f"{listed(astray, most=3)} {'is' if len(astray) == 1 else 'are'} {ASTRAY}. {figures}"
        return Answer(QUESTION, "Not all of them", detail, "warning")
    if 0 < len(weak := verdicts.index[verdicts == WEAK]) < len(run.plan.samples) / 2:
        return Answer(QUESTION, "Not all of them", f"The exception: {listed(weak)}. {figures}", "warning")
    if len(weak):
        return Answer(QUESTION, "Only weakly", figures, "warning")
    if columns := [column for each in run.plan.contrasts if (column := confounded_with(run, each))]:
        detail = f"{figures} What they share may be their {columns[0]}."
        return Answer(QUESTION, f"Only within a {columns[0]}", detail, "warning")
    return Answer(QUESTION, "Yes", figures, "good")


def block_column(run: Run) -> str:
    """The sheet's column of batches."""
    named = column_key(run.files.params.get("block") or "none")
    return "batch" if named == "none" else named


def confounded_with(run: Run, contrast: Contrast) -> str | None:
    """The sheet's column of batches, if no batch holds both sides of the contrast."""
    column = block_column(run)
    batch_of = {sample.id: sample.variables.get(column, "") for sample in run.plan.samples}
    sides = [run.groups[group] for group in (contrast.reference, contrast.target)]
    reference, target = ({batch_of[sample] for sample in side.samples} for side in sides)
    if sides[0].variable == column or (reference | target) & set(UNKNOWN_CELLS) or reference & target:
        return None
    # Where replicates are each a batch of their own, their variation holds that of the batches.
    samples = sum(len(side.samples) for side in sides)
    return None if len(reference | target) == samples > 2 else run.as_given(column)


def confounding(run: Run, contrast: Contrast) -> list[Limit]:
    if not (column := confounded_with(run, contrast)):
        return []
    text = (
        f"In {run.title(contrast)}, {column} is confounded with the condition: no {column} holds both sides, "
        "so any difference could come from either."
    )
    return [Limit(text, Concern.VOIDS)]


def limits(run: Run) -> list[Limit]:
    found = {
        Concern.VOIDS: _swaps(run),
        Concern.DOUBTS: [*_replication(run), *_slight_swaps(run)],
        Concern.MISSES: [*_libraries(run), *_corrections(run), *_bins(run)],
    }
    return [Limit(text, concern) for concern, texts in found.items() for text in texts]


def _swaps(run: Run) -> list[str]:
    clear = strays(run, CLEAR_MARGIN)
    if len(clear) > 2:
        return [
            f"Samples may be swapped, or group by batch: {listed(clear['name'], 6)} are closer to another "
            "condition than to their own. Check the labels before you rely on any change."
        ]
    return [
        f"{row.name} may be swapped or mislabelled: it is closer to {run.group_names[row.closest_other]} "
        f"(SCC {fixed(row.scc_other, 3)}) than to any replicate in {run.group_names[row.condition]} "
        f"({fixed(row.scc_own, 3)})."
        for row in clear.itertuples()
    ]


def _slight_swaps(run: Run) -> list[str]:
    slight = strays(run, 0)
    if slight.empty or len(strays(run, CLEAR_MARGIN)):
        return []
    return [
        f"By a hair, another condition is closer than any replicate for {listed(slight['name'], 6)}. "
        "Either the conditions hardly differ, or labels are swapped."
    ]


def _replication(run: Run) -> list[str]:
    found = []
    if single := [each.name for each in run.plan.groups if len(each.samples) < 2]:
        found.append(
            f"No replicates of {listed(single)}: a finding may belong to one library, not to its condition."
        )
    if len(weak := outliers(run).rename(run.sample_names)):
        found.append(
            f"No replicate agrees well with {listed(weak.index)} (SCC at most {fixed(weak.max())}). "
            "Shallow, unevenly covered or failed libraries do this."
        )
    return found


def _corrections(run: Run) -> list[str]:
    """What the tests allowed for, at a cost in power."""
    found = []
    if len(stretches := other_copy_number(run)):
        share = (stretches["end"] - stretches["start"]).sum() / sum(run.plan.chromsizes.values())
        found.append(
            f"The samples differ in copy number on {percent(share)} of the genome. "
            f"{widest_difference(run)} The tests allow for that."
        )
    table = run.table("replicates/background")
    if table is not None and len(noisy := table[table["excess"] > EXCESS_BACKGROUND]):
        found.append(
            f"Up to {percent(noisy['excess'].max())} more of the contacts of "
            f"{listed(noisy['sample'].map(run.sample_names))} are random than of the cleanest library. "
            "Scores allow for that, but the drawn maps do not."
        )
    return found


def _bins(run: Run) -> list[str]:
    size = run.plan.resolutions.tads
    if not size or size <= USUAL_COARSEST_TAD_BIN:
        return []
    return [
        f"Bins of {in_units(size)} are coarse for TADs: small TADs and small shifts of a boundary are missed."
    ]


def _libraries(run: Run) -> list[str]:
    if not run.plan.holds_counts:
        return [
            "Some maps hold normalised values: their depth is unknown, and changes of strength look smaller."
        ]
    table = run.files.table("replicates/quality.tsv")
    if table is None:
        return []
    table = table.set_index(table["sample"].map(run.sample_names))
    size = run.plan.resolutions.tads or run.plan.resolutions.compartments
    found = []
    shallow = table.index[table["contacts_per_mb"].fillna(0) * size / 1e6 < CONTACTS_PER_TAD_BIN / 2]
    if len(shallow):
        found.append(
            f"Low depth in {listed(shallow)}: under {CONTACTS_PER_TAD_BIN // 2} contacts for each "
            f"{in_units(size)} bin. Boundaries are less sure, and small changes will be missed."
        )
    depth = table["cis_contacts"]
    if depth.max() > UNEQUAL_DEPTH * depth.min():
        found.append(
            f"Depths are very unequal, from {abridged(depth.min())} contacts in {depth.idxmin()} to "
            f"{abridged(depth.max())} in {depth.idxmax()}. The shallowest samples limit what can be seen."
        )
    if len(noisy := table.index[table["cis_share"] < LOW_CIS_SHARE]):
        found.append(
            f"Under {LOW_CIS_SHARE:.0%} of the contacts of {listed(noisy)} lie within a chromosome, "
            "which suggests much random ligation."
        )
    return found

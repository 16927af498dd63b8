"""How many features of each kind changed in a contrast, in plain sentences."""

from collections.abc import Mapping

import pandas as pd

from hicdelta.contacts.resolution import in_units
from hicdelta.report import features
from hicdelta.report.content import Answer, Concern, Limit
from hicdelta.report.features import Kind, is_called
from hicdelta.report.run import Run
from hicdelta.report.wording import commonest_reason, counted, listed, percent

QUESTIONS = {
    "tads": "How many TADs changed?",
    "boundaries": "How many boundaries changed?",
    "loops": "How many loops changed?",
    "compartments": "How many compartment bins changed?",
}
MANY_UNTESTED = 0.2
CROSSINGS = {"A_to_B": "from A to B", "B_to_A": "from B to A", "unassigned_switch": "side"}


def answers(run: Run, tables: Mapping[str, pd.DataFrame], title: str) -> list[Answer]:
    """Boundaries and loops get one only where they were looked at."""
    found = [_counted(run, tables.get("tads"), features.TADS, title)]
    found += [
        _counted(run, tables[kind.id], kind, title)
        for kind in (features.BOUNDARIES, features.LOOPS)
        if kind.id in tables
    ]
    return [*found, _compartments(run, tables.get("compartments"), title)]


def _counted(run: Run, rows: pd.DataFrame | None, kind: Kind, title: str) -> Answer:
    question = QUESTIONS[kind.id]
    if rows is None or rows["called"].isna().all():
        why = f"No {kind.noun} could be tested{'' if rows is None else commonest_reason(rows)}."
        return Answer(
            question,
            "Not tested",
            why if run.plan.resolutions.tads else "The maps are too coarse for TADs.",
            "absent",
            title,
        )
    called, tested = rows[is_called(rows)], rows["called"].count()
    if called.empty:
        detail = f"No {kind.noun} differs clearly enough to be called. Small changes may still exist."
        return Answer(question, f"None of {tested:,}", detail, subject=title)
    changes = listed((f"{count:,}\xa0{name}" for name, count in called["change"].value_counts().items()), 9)
    regions = f", in {counted(called['region'].nunique(), 'region')}" if "region" in called else ""
    detail = f"{percent(len(called) / tested)} of the tested {kind.plural} changed{regions}: {changes}."
    return Answer(question, f"{len(called):,} of {tested:,}", detail, subject=title)


def _compartments(run: Run, bins: pd.DataFrame | None, title: str) -> Answer:
    question = QUESTIONS["compartments"]
    if bins is None or bins["called"].isna().all():
        detail = f"Compartments were not tested{'' if bins is None else commonest_reason(bins)}."
        return Answer(question, "Not tested", detail, "absent", title)
    called, tested = bins[is_called(bins)], bins["called"].count()
    of_all = f"of {tested:,} compartment bins of {in_units(run.plan.resolutions.compartments)}"
    if called.empty:
        detail = f"None {of_all} differs clearly enough to be called."
        return Answer(question, f"None of {tested:,}", detail, subject=title)
    counts = called["switch"].value_counts()
    crossed = listed(f"{counts[kind]:,} switched {way}" for kind, way in CROSSINGS.items() if kind in counts)
    detail = f"{len(called):,} {of_all} changed; {crossed or 'none switched side'}."
    return Answer(question, f"{len(called):,} of {tested:,}", detail, subject=title)


def limits(run: Run, tables: Mapping[str, pd.DataFrame], title: str) -> list[Limit]:
    found = []
    for kind in (each for each in features.KINDS if each.id in tables):
        rows = tables[kind.id]
        untested = rows[rows["called"].isna()]
        if kind.id == "compartments":  # bins cover an assembly's gaps too, so only whole chromosomes count
            untested = untested[~untested["chrom"].isin(rows["chrom"][rows["called"].notna()])]
        if len(untested) > MANY_UNTESTED * len(rows):
            share, why = f"{len(untested):,} of {len(rows):,} {kind.several}", commonest_reason(untested)
            found.append(Limit(f"In {title}, {share} could not be tested{why}.", Concern.MISSES))
    steps = sum((is_called(rows) & rows["copy_number_step"].eq(True)).sum() for rows in tables.values())
    if steps:
        calls = f"{counted(steps, 'call')} {'lies' if steps == 1 else 'lie'} at a step in copy number"
        found.append(Limit(f"In {title}, {calls}, where the DNA itself may be rearranged.", Concern.DOUBTS))
    if "tads" in tables and run.is_first_format and tables["tads"]["method"].eq("counts").any():
        text = (
            "These results are of hicdelta 0.1.0, whose test took copy number and random ligation for "
            "changes of TADs. It measured a TAD against far contacts, and not against its "
            "surroundings. Run the pipeline again for today's test."
        )
        found.append(Limit(text, Concern.DOUBTS))
    return found

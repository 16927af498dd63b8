"""What a contrast did to the genome as a whole."""

from collections.abc import Mapping

import pandas as pd

from hicdelta.plan import Contrast
from hicdelta.report import features
from hicdelta.report.content import TextTable, Verdict
from hicdelta.report.features import is_called
from hicdelta.report.run import Run
from hicdelta.report.wording import UNKNOWN, commonest_reason, fixed, listed, significant

# A measure's name, and what it did when it went up and when it went down.
MEASURES = {
    "tads": ("TADs", "strengthened", "weakened"),
    "boundaries": ("boundaries", "strengthened", "weakened"),
    "loops": ("loops", "strengthened", "weakened"),
    "compartments": ("compartments", "strengthened", "weakened"),
    "decay": ("the distance decay", "flattened", "steepened"),
    "background": ("the background", "rose", "fell"),
}


def verdict(run: Run, contrast: Contrast, tables: Mapping[str, pd.DataFrame]) -> Verdict:
    genome, title = run.contrast_table(contrast, "genome"), run.title(contrast)
    calls = _calls(tables)
    if genome is None:
        return Verdict(title, _capital(calls), "This run made no test for a shift of the whole genome.")
    genome = genome[
        genome["measure"] != "background"
    ]  # a matter of the libraries, so it stands among the limits
    if genome["shift"].isna().all():
        detail = f"A shift of the whole genome could not be tested{commonest_reason(genome)}."
        return Verdict(title, _capital(calls), detail)
    moved = genome[genome["verdict"].isin(["up", "down"])]
    detail = f"Tested one by one, {calls}."
    if len(unsure := genome[genome["verdict"].isna() & genome["shift"].notna()]):
        detail += f" The shift of {listed(map(_name, unsure['measure']), 5)} is too uncertain to call."
    if moved.empty:
        return Verdict(title, f"No {'clear ' * bool(len(unsure))}shift across the genome", detail)
    names: dict[str, list[str]] = {}
    for row in moved.itertuples():
        names.setdefault(_outcome(row.measure, row.verdict), []).append(_name(row.measure))
    headline = "; ".join(f"{listed(own)} {outcome}" for outcome, own in names.items())
    return Verdict(title, f"Across the genome, {headline}", detail)


def _calls(tables: Mapping[str, pd.DataFrame]) -> str:
    tested = [
        (kind, tables[kind.id])
        for kind in features.KINDS
        if kind.id in tables and tables[kind.id]["called"].count()
    ]
    counts = [
        f"{is_called(rows).sum():,} of {rows['called'].count():,} {kind.several}" for kind, rows in tested
    ]
    return f"{listed(counts)} changed" if counts else "nothing could be tested"


def _name(measure: str) -> str:
    return MEASURES.get(measure, (measure,))[0]


def _outcome(measure: str, way: str) -> str:
    _, up, down = MEASURES.get(measure, (measure, "rose", "fell"))
    return {"up": up, "down": down}.get(way, way)


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def table(run: Run, contrast: Contrast) -> TextTable | None:
    genome = run.contrast_table(contrast, "genome")
    if genome is None:
        return None
    outcomes = [
        _outcome(row.measure, row.verdict) if pd.notna(row.verdict) else row.reason
        for row in genome.itertuples()
    ]
    rows = {
        "Measure": [_capital(_name(measure)) for measure in genome["measure"]],
        "Verdict": outcomes,
        "Shift (log₂)": genome["shift"].map(fixed),
        "Standard error": genome["standard_error"].map(fixed),
        "Between replicates": genome["between_replicates"].map(fixed),
        "p": genome["pvalue"].map(significant),
    }
    caption = (
        "How far each measure moved over the whole genome, beside how far it differs between replicates. "
        "The decay's shift is that of contacts ten times as far apart. "
        "The background is the most that random ligation can be."
    )
    return TextTable("The whole genome", caption, pd.DataFrame(rows).fillna(UNKNOWN))

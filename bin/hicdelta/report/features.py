"""The tested features of every kind in one form, with the words and colours that all views give them."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from hicdelta.report import palette
from hicdelta.report.run import ALL_CONDITIONS, PLACE, Run, spans
from hicdelta.report.wording import fixed


@dataclass(frozen=True)
class Kind:
    id: str  # also the name of its table
    heading: str
    noun: str
    plural: str
    effect: str  # what the page calls its signed number
    column: str = "effect"  # where the table has that number
    meanings: dict[str, str] = field(default_factory=dict, hash=False)  # of each `change`

    @property
    def several(self) -> str:
        """What follows a count."""
        return self.plural if self.plural.startswith(self.noun[:-1]) else f"{self.noun}s"

    @property
    def title(self) -> str:
        return self.plural[0].upper() + self.plural[1:]


TAD_MEANINGS = {
    "stronger": "more contact inside, for the contact across its boundaries",
    "weaker": "less contact inside, for the contact across its boundaries",
    "changed inside": "its contacts were rearranged, with no clear change of strength",
    "loss": "a TAD went",
    "gain": "a TAD appeared",
    "split": "one TAD became several",
    "merge": "several TADs became one",
    "zoom": "a boundary moved",
    "complex": "several TADs were rearranged",
}
BOUNDARY_MEANINGS = {"stronger": "fewer contacts cross it", "weaker": "more contacts cross it"}
TADS = Kind("tads", "TAD", "TAD", "TADs", "Strength", "strength", TAD_MEANINGS)
BOUNDARIES = Kind("boundaries", "Boundary", "boundary", "boundaries", "Effect", meanings=BOUNDARY_MEANINGS)
LOOP_MEANINGS = {
    "stronger": "its dot stands out more from its surroundings",
    "weaker": "its dot stands out less from its surroundings",
    "gained": "a dot appeared",
    "lost": "its dot went",
}
LOOPS = Kind("loops", "Loop", "loop", "loops", "Effect", meanings=LOOP_MEANINGS)
COMPARTMENTS = Kind("compartments", "Bin", "compartment bin", "compartments", "Effect")
KINDS = (TADS, BOUNDARIES, LOOPS, COMPARTMENTS)

UNNAMED = ("strength-change", "pattern-change")  # subtypes that the page says in plainer words
STRENGTHS = {"up": "stronger", "down": "weaker"}
DIRECTIONS = {"Weaker": palette.DOWN, "Stronger": palette.UP, "Other change": palette.OTHER}
SWITCHES = {
    "B_to_A": "B to A",
    "towards_A": "towards A",
    "A_to_B": "A to B",
    "towards_B": "towards B",
    "unassigned_switch": "switched side",
    "unassigned_shift": "shifted",
}
NESTING = {
    "child": "The change lies in a TAD nested within it.",
    "parent": "The change lies in this TAD, and not in those nested within it.",
    "both": "Both this TAD and one nested within it changed.",
}
COPY_NUMBER_STEP = "The copy number steps within or beside it, so the DNA itself may be rearranged."
ONE_SIDED = "A change of strength counts only as far as it shows at both of the TAD's ends."
OPTIONAL = [
    "subtype",
    "direction",
    "change",
    "switch",
    "change_in",
    "reason",
    "copy_number_step",
    "threshold",
]


@dataclass(frozen=True)
class ShownContrast:
    """A contrast or, with no reference and target, the test across all conditions."""

    id: str
    title: str
    reference: str | None = None
    target: str | None = None


def comparisons(run: Run) -> list[ShownContrast]:
    found = [
        ShownContrast(each.id, run.title(each), each.reference, each.target) for each in run.plan.contrasts
    ]
    if any(run.table(f"differential/{ALL_CONDITIONS}/{kind.id}") is not None for kind in KINDS):
        found.append(ShownContrast(ALL_CONDITIONS, "Among all conditions"))
    return found


def kinds(run: Run) -> list[Kind]:
    """With the meaning that this run's test gave to a TAD's strength."""
    if run.tests_against_crossing:
        return list(KINDS)
    plain = {"stronger": "more contact inside", "weaker": "less contact inside"}
    tads = replace(TADS, meanings=TAD_MEANINGS | plain)
    return [replace(tads, effect="Effect", column="effect") if run.is_first_format else tads, *KINDS[1:]]


def tested(run: Run, comparison: ShownContrast) -> dict[str, pd.DataFrame]:
    """By kind, the comparison's tables that have rows, as `described` gives them."""
    tables = ((kind, run.table(f"differential/{comparison.id}/{kind.id}")) for kind in kinds(run))
    return {
        kind.id: described(table, kind) if comparison.reference else _with_courses(run, table, kind)
        for kind, table in tables
        if table is not None
    }


def courses(run: Run, kind: Kind) -> pd.DataFrame:
    """The kind's rows of courses.tsv, with a `label` such as "early up"."""
    table = run.table(f"differential/{ALL_CONDITIONS}/courses")
    if table is None:
        return pd.DataFrame(columns=[*PLACE, "label", "direction", "differs"])
    rows = table[table["feature"] == kind.id]
    return rows.assign(label=rows["course"] + " " + rows["direction"])


def _with_courses(run: Run, table: pd.DataFrame, kind: Kind) -> pd.DataFrame:
    rows = described(table, kind, is_signed=False)
    known = courses(run, kind).drop_duplicates(PLACE).set_index(PLACE)
    own = known.reindex(pd.MultiIndex.from_frame(rows[PLACE])).set_axis(rows.index)
    return rows.assign(
        change=own["label"].astype(object).fillna(rows["change"]),
        up=own["direction"].map({"up": True, "down": False}).astype("boolean"),
        differs=own["differs"],
    )


def is_called(table: pd.DataFrame) -> pd.Series:
    return table["called"].fillna(False).astype(bool)


def described(table: pd.DataFrame, kind: Kind, is_signed: bool = True) -> pd.DataFrame:
    """The rows in the order of their adjusted p-values, with these columns added.

    `shown` is the signed number of the page, `change` says what happened, and `up` which way, or is NA.
    """
    rows = spans(table).reindex(columns=spans(table).columns.union(OPTIONAL, sort=False))
    called = is_called(rows)
    shown = rows[kind.column if is_signed and kind.column in rows else "effect"].astype(float)
    way = pd.Series(np.where(shown > 0, "up", "down"), rows.index).where(shown.notna() & is_signed)
    if kind.id == "tads" and "direction" in table:
        way = rows["direction"]
    subtype = rows["subtype"].astype(object)
    change = {
        "tads": subtype.mask(subtype.isin(UNNAMED)).fillna(way.map(STRENGTHS)).fillna("changed inside"),
        "boundaries": way.map(STRENGTHS),
        "loops": rows["change"].astype(object).fillna(way.map(STRENGTHS)),
        "compartments": rows["switch"].map(SWITCHES),
    }[kind.id]
    change = change.astype(object).fillna("changed") if is_signed else pd.Series("differs", rows.index)
    rows = rows.assign(
        kind=kind.id,
        shown=shown,
        up=way.map({"up": True, "down": False}).astype("boolean").where(called),
        change=change.where(called, np.where(rows["called"].isna(), "not tested", "not called")),
    )
    return rows.iloc[np.lexsort((-shown.abs(), rows["pvalue"], rows["padj"]))].reset_index(drop=True)


def colours(rows: pd.DataFrame) -> pd.Series:
    """As `colourOf` in scripts/table.js, but pale for what was not called."""
    is_bin = rows["kind"] == "compartments"
    rose, fell = np.where(is_bin, palette.A, palette.UP), np.where(is_bin, palette.B, palette.DOWN)
    cases = [~is_called(rows), rows["up"].isna(), rows["up"].fillna(False).astype(bool)]
    return pd.Series(np.select(cases, [palette.QUIET, palette.OTHER, rose], fell), rows.index)


def places(rows: pd.DataFrame) -> pd.Series:
    """As the page's address names a feature."""
    return rows["chrom"] + ":" + rows["start"].astype(str) + "-" + rows["end"].astype(str)


def search_words(rows: pd.DataFrame) -> pd.Series:
    """All that the page or the table calls each row's change."""
    called = is_called(rows)
    parts = [rows["subtype"], rows["up"].map({True: "up", False: "down"}), pd.Series("changed", rows.index)]
    own = rows["change"].astype("string").replace({"not called": "not called unchanged"})
    return own.str.cat([part.astype("string").where(called) for part in parts], sep=" ", na_rep="")


def notes(rows: pd.DataFrame) -> pd.Series:
    """What a reader of each row should know besides its numbers."""
    called = is_called(rows)
    reasons = "Not tested: " + rows["reason"].astype(object).fillna("too few contacts") + "."
    too_small = ~called & (rows["effect"].abs() <= rows["threshold"].astype(float))
    parts = [
        reasons.where(rows["called"].isna()),
        rows["threshold"][too_small].map(lambda least: f"A call needs an effect of {fixed(least)}."),
        rows["change_in"].map(NESTING).where(called),
        rows["copy_number_step"].map({True: COPY_NUMBER_STEP}),
    ]
    if "strength" in rows:
        is_large = rows["strength"].astype(float).abs() > rows["threshold"].astype(float)
        parts.append(pd.Series(ONE_SIDED, rows.index[is_large & rows["up"].isna()]))
    if "differs" in rows:
        parts.append("Which differ: " + rows["differs"].dropna().astype("string") + ".")
    if "tad" in rows:
        parts.append(
            ("It lies in the changed TAD " + rows["tad"].dropna().astype("string") + ".").where(called)
        )
    if "pattern" in rows:
        parts.insert(
            0, rows["pattern"][called].dropna().map(lambda size: f"Change of pattern {fixed(size)}.")
        )
    first, *others = (part.astype("string").reindex(rows.index) for part in parts)
    return first.str.cat(others, sep=" ", na_rep="").str.replace(r" +", " ", regex=True).str.strip()


def compartment_runs(bins: pd.DataFrame) -> pd.DataFrame:
    """Joins called neighbours that changed in the same way. Columns chrom, start, end, name and colour."""
    called = bins.loc[is_called(bins), [*PLACE, "switch"]].rename(columns={"switch": "name"})
    before = called.shift().assign(start=called["end"].shift())
    fresh = (called != before)[["chrom", "start", "name"]].any(axis=1)
    runs = called.groupby(fresh.cumsum()).agg(
        {"chrom": "first", "start": "first", "end": "last", "name": "first"}
    )
    sides = {"A": palette.A, "B": palette.B}
    return runs.assign(colour=[sides.get(name[-1], palette.MUTED) for name in runs["name"]])

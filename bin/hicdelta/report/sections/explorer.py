"""The one view of a locus, and the lists of features that lead to it."""

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np
import pandas as pd

from hicdelta.contacts.resolution import in_units
from hicdelta.report import features
from hicdelta.report.content import Section, Widget
from hicdelta.report.features import Kind, ShownContrast, is_called
from hicdelta.report.locus.tiles import Tiles, tiles
from hicdelta.report.payload import pack, within_room
from hicdelta.report.run import PLACE, Run

MOST_ROWS = 400_000  # of all lists together
MOST_SCORES = 1_500_000  # features × samples
OUTLINE_ROOM = 1_000_000  # bytes
GENES = Kind("genes", "Gene", "gene", "genes", "log₂ FC", "log2_fold_change")
NO_CONTRAST = ShownContrast("", "No contrast")
CAPTION = (
    "The dashed outline is the chosen feature; thin triangles are each condition's own TADs, and rings are "
    "loops. The maps share one scale, and are matched in depth and in each bin's coverage. Their ratio "
    "leaves out the overall distance decay. Grey bins are masked."
)

Lists = dict[ShownContrast, dict[str, pd.DataFrame]]  # then by kind


def build(run: Run) -> list[Section]:
    lists = {each: features.tested(run, each) for each in features.comparisons(run)} or _untested(run)
    every = _most_evident_first(lists)
    made = tiles(run, every[every["called"]])
    for comparison, own in lists.items():
        own |= _genes(run, comparison)
    most = _rows_each([len(rows) for own in lists.values() for rows in own.values()])
    scores, unscored = _scores(run, every)
    parts = made.packed | scores | within_room(_outlines(run), OUTLINE_ROOM)
    for comparison, own in lists.items():
        for kind, rows in own.items():
            parts[f"rows/{comparison.id}/{kind}"] = pack(_columns(_first(rows, most), kind))
    if run.genes is not None:
        parts["genes"] = pack(run.genes.dropna(subset="name")[[*PLACE, "name"]])

    section = Section("explore", "Explore", "Search for a gene or a locus, changed or not.")
    section.panels = [Widget("explorer", "What happened at a locus", CAPTION, _data(run, lists, made), parts)]
    if not made.whole_step or made.whole_step > made.coding["steps"][0]:
        size = f"finer than {in_units(made.whole_step)}" if made.whole_step else "of most loci"
        section.left_out.append(f"Maps {size}, but for those of the best supported changes.")
    if any(len(rows) > most for own in lists.values() for rows in own.values()):
        section.left_out.append(f"Each list's rows after the first {most:,}; the tables have all.")
    if unscored:
        section.left_out.append(f"The scores of {unscored:,} features with little evidence of change.")
    return [section]


def _data(run: Run, lists: Lists, made: Tiles) -> dict[str, object]:
    def samples(ids: list[str]) -> list[dict[str, str]]:
        return [{"id": each, "name": run.sample_names[each]} for each in ids]

    return {
        "lengths": list(run.plan.chromsizes.items()),
        "bin": run.bin_size,
        "groups": [
            {
                "id": each.id,
                "name": each.name,
                "colour": run.colour(each.id),
                "samples": samples(each.samples),
            }
            for each in run.plan.groups
        ],
        "conditions": [each.id for each in run.conditions],
        "samples": list(run.sample_names),
        "comparisons": [
            asdict(each) | {"totals": {kind: len(rows) for kind, rows in own.items()}}
            for each, own in lists.items()
        ],
        "kinds": [asdict(kind) | {"title": kind.title} for kind in (*features.kinds(run), GENES)],
        "coding": made.coding,
        "signals": run.signals,
        "matchesTads": run.tests_against_crossing,
        "oriented": sorted(run.oriented_chromosomes),
        "withoutGenes": _why_no_genes(run),
    }


def _why_no_genes(run: Run) -> str:
    if run.genes is not None:
        return "" if run.genes["name"].notna().any() else "The run's genes have no names."
    if run.files.params.get("genes"):
        return "The run's genes were not found when this page was written: give --genes to hicdelta report."
    return "The run was given no genes."


def _untested(run: Run) -> Lists:
    """Without a contrast, the TADs and loops that were found are still a way to the maps."""
    own = [table[PLACE] for group in run.groups if (table := run.files.tads(group)) is not None]
    found = {features.TADS: pd.concat(own).drop_duplicates() if own else None, features.LOOPS: run.loops}
    unknown: dict = dict.fromkeys(["effect", "pvalue", "padj"], np.nan)
    unknown |= {"called": None, "reason": "the run has no contrast"}
    lists = {
        kind.id: features.described(table.reset_index(drop=True).assign(**unknown), kind, False)
        for kind, table in found.items()
        if table is not None and len(table)
    }
    return {NO_CONTRAST: lists}


def _genes(run: Run, comparison: ShownContrast) -> dict[str, pd.DataFrame]:
    """Genes are a list of their own where they have an expression."""
    table = run.table(f"differential/{comparison.id}/all_genes")
    if table is None or GENES.column not in table or table[GENES.column].isna().all():
        return {}
    table = table[table[GENES.column].notna()].sort_values("expression_padj", kind="stable")
    called = table["expression_padj"] <= run.fdr
    up = table[GENES.column] > 0
    rows = pd.DataFrame(
        {"chrom": table["chrom"], "start": table["feature_start"], "end": table["feature_end"]}
    )
    rows = rows.assign(
        name=table["gene"].astype("str"), shown=table[GENES.column], padj=table["expression_padj"]
    )
    rows = rows.assign(called=called, up=up.astype("boolean").where(called), effect=rows["shown"])
    rows["change"] = np.where(called, np.where(up, "expressed more", "expressed less"), "not called")
    return {GENES.id: rows.reindex(columns=rows.columns.union(features.OPTIONAL))}


def _most_evident_first(lists: Lists) -> pd.DataFrame:
    """The features of all lists: the called first, and each list's first before any one's second."""
    tables = [
        rows[[*PLACE, "kind"]].assign(called=is_called(rows), rank=rows.index)
        for own in lists.values()
        for rows in own.values()
    ]
    empty = pd.DataFrame(columns=[*PLACE, "kind", "called", "rank"]).astype({"called": bool})
    every = pd.concat(tables or [empty]).sort_values(
        ["called", "rank"], ascending=[False, True], kind="stable"
    )
    return every.drop_duplicates([*PLACE, "kind"]).reset_index(drop=True)


def _rows_each(lengths: list[int]) -> int:
    """The length to which the longest lists are cut, so that all fit."""
    room = MOST_ROWS
    for done, length in enumerate(sorted(lengths)):
        if length > (share := room // (len(lengths) - done)):
            return share
        room -= length
    return MOST_ROWS


def _first(rows: pd.DataFrame, most: int) -> pd.DataFrame:
    """Called rows are the last to go."""
    return rows.iloc[np.sort(np.argsort(~is_called(rows).to_numpy(), kind="stable")[:most])]


def _columns(rows: pd.DataFrame, kind: str) -> pd.DataFrame:
    further = {"loops": ["end1", "start2"], "genes": ["name"]}.get(kind, [])
    return rows[[*PLACE, *further, "called", "change", "up"]].assign(
        effect=rows["shown"].round(3),
        padj=[float(f"{p:.3g}") for p in rows["padj"]],
        words=features.search_words(rows),
        note=features.notes(rows),
    )


def _outlines(run: Run) -> Iterator[tuple[str, str]]:
    """Each condition's own TADs, and then the lists that a contrast's subtypes come from."""
    for group in run.groups:
        if (table := run.files.tads(group)) is not None:
            yield f"outlines/{group}", pack(table[PLACE])
    for contrast in run.plan.contrasts:
        for group in (contrast.reference, contrast.target):
            if (table := run.files.tads(group, contrast.id)) is not None and table is not run.files.tads(
                group
            ):
                yield f"outlines/{group}/{contrast.id}", pack(table[PLACE])


def _scores(run: Run, every: pd.DataFrame) -> tuple[dict[str, str], int]:
    """Packed by kind and chromosome, and the number of features that there was no room for."""
    tables = {kind.id: table for kind in features.KINDS if (table := run.scores(kind.id)) is not None}
    scored = every[every["kind"].isin(list(tables))]
    kept = scored.head(MOST_SCORES // len(run.plan.samples))
    packed = {}
    for (kind, chrom), own in kept.groupby(["kind", "chrom"]):
        rows = own[PLACE].sort_values(["start", "end"])
        values = tables[kind].reindex(pd.MultiIndex.from_frame(rows)).round(2).to_numpy()
        packed[f"scores/{kind}/{chrom}"] = pack({**rows[PLACE], "values": values})
    return packed, len(scored) - len(kept)

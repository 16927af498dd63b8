"""The sets of TADs that are compared, and the features that overlap each TAD."""

import numpy as np
import pandas as pd

from hicdelta.contacts.genome import canonical
from hicdelta.errors import InputError

SPAN = ["chrom", "start", "end"]
MAX_SV_TYPES = 16  # with more, the column holds names and not types


def tested_tads(tads: pd.DataFrame) -> pd.DataFrame:
    """The tested rows of a table of TADs, in order along each chromosome. `subtype` gains up or down.

    Beside `strength`, `effect` is a size with no sign. Only a table without `strength` has its sign there.
    """
    if "effect" in tads and "strength" not in tads:
        tads = tads.assign(strength=tads["effect"])
    columns = [*SPAN, "called", "subtype", "direction", "effect", "strength", "padj"]
    tads = tested_features(tads.reindex(columns=columns))
    subtype, direction = tads["subtype"].astype("string"), tads["direction"].astype("string")
    directed = (subtype == "strength-change").fillna(False) & direction.notna()
    subtype = subtype.mask(directed, subtype + " " + direction)
    return tads.assign(subtype=subtype)


def tested_features(table: pd.DataFrame | None) -> pd.DataFrame:
    """The rows whose `called` is not NA, in order along each chromosome. None gives an empty table."""
    if table is None:
        table = pd.DataFrame(columns=[*SPAN, "called", "effect"])
    table = table[table["called"].notna()]
    if not all(table[side].dtype.kind == "i" for side in ("start", "end")) and len(table):
        raise InputError("Some starts or ends are not whole numbers", "Give the table as it was written")
    table = table.astype({"start": int, "end": int, "called": bool, "effect": float})
    order = np.lexsort((table["end"], table["start"], pd.factorize(table["chrom"])[0]))
    return table.iloc[order].reset_index(drop=True)


def both_anchors(loops: pd.DataFrame) -> pd.DataFrame:
    """Two rows for each loop: `SPAN`, the `loop`'s row, the `anchor`, and the middle of its `partner`."""
    sides = []
    for own, other in ("12", "21"):
        place = {name: loops[name + own] for name in SPAN}
        partner = (loops["start" + other] + loops["end" + other]) // 2
        sides.append(loops.assign(**place, loop=np.arange(len(loops)), anchor=int(own), partner=partner))
    return pd.concat(sides, ignore_index=True)


def loop_anchors(loops: pd.DataFrame | None) -> pd.DataFrame:
    """`both_anchors` of the tested loops, in order along each chromosome."""
    return tested_features(None).assign(loop=0) if loops is None else tested_features(both_anchors(loops))


def changed_groups(tads: pd.DataFrame) -> pd.DataFrame:
    """A column of flags for all changed TADs, and one for each subtype."""
    return pd.DataFrame({"changed": tads["called"], **_flags(tads["subtype"].where(tads["called"]))})


def sv_types(svs: pd.DataFrame) -> pd.DataFrame:
    """A column of flags for all variants, and one for each type."""
    types = _flags(svs["name"]) if svs["name"].nunique() <= MAX_SV_TYPES else {}
    return pd.DataFrame({"all": pd.Series(True, svs.index), **types})


def _flags(labels: pd.Series) -> dict[str, pd.Series]:
    return {label: labels.isin([label]) for label in sorted(labels.dropna().unique())}


def overlaps(places: pd.DataFrame, features: pd.DataFrame) -> pd.DataFrame:
    """Row numbers `place` and `feature` of each overlapping pair, however the chromosomes are spelled."""
    if places.empty or features.empty:
        return pd.DataFrame({"place": [], "feature": []}, dtype=int)
    import bioframe

    pairs = bioframe.overlap(_spans(places), _spans(features), "inner", return_input=False, return_index=True)
    pairs = pairs.set_axis(["place", "feature"], axis=1).astype(int)
    return pairs.sort_values(["place", "feature"], ignore_index=True)


def chromosome_keys(table: pd.DataFrame) -> pd.Series:
    """Each row's chromosome in one spelling, so that tables from different sources can be joined."""
    return table["chrom"].map({name: canonical(name) for name in table["chrom"].unique()}).astype(object)


def on_chromosomes_of(places: pd.DataFrame, features: pd.DataFrame) -> pd.Series:
    """Whether each place is on a chromosome that has features. A file says nothing of those that it lacks."""
    return chromosome_keys(places).isin(chromosome_keys(features))


def _spans(table: pd.DataFrame) -> pd.DataFrame:
    """An insertion has no length, and still lies in a TAD."""
    end = np.maximum(table["end"], table["start"] + 1)
    spans = pd.DataFrame({"chrom": chromosome_keys(table), "start": table["start"], "end": end})
    return spans.reset_index(drop=True)

"""One row for each gene: its TAD, boundary, loops and compartment, and how each of them changed."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from hicdelta.association.groups import SPAN, chromosome_keys, loop_anchors, overlaps, tested_features

# For each kind of feature: the prefix of its columns, and the columns that a gene takes from it.
TAKEN = {
    "tads": ("tad", ["effect", "strength", "direction", "padj", "called"]),
    "boundaries": ("boundary", ["position", "effect", "padj", "called"]),
    "loops": ("loop", ["partner", "effect", "padj", "called"]),
    "compartments": ("compartment", ["reference", "target", "effect", "padj", "called", "switch"]),
}


def distinct_genes(genes: pd.DataFrame) -> pd.DataFrame:
    """Overlapping rows of one name, such as a gene's transcripts, become one. No name means its place."""
    place = genes["chrom"] + ":" + genes["start"].astype("str") + "-" + genes["end"].astype("str")
    genes = genes.reindex(columns=[*SPAN, "name", "strand", "gene_id"])
    genes = genes.assign(name=genes["name"].fillna(place)).sort_values(["chrom", "name", "start"])
    keys = [genes["chrom"], genes["name"]]
    reached = genes["end"].groupby(keys).cummax().groupby(keys).shift()
    merged = genes.groupby((~(genes["start"] < reached)).cumsum())
    merged = merged.agg(dict.fromkeys(genes.columns, "first") | {"start": "min", "end": "max"})
    return merged.sort_values(["start", "name"], ignore_index=True)


def gene_table(genes: pd.DataFrame, changes: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The `distinct_genes` of the chromosomes in `changes`, in the genome's order, with their features.

    `changes` holds the tables of a contrast under the keys of `TAKEN`; the TADs are `tested_tads`. Beside
    the documented columns, `<prefix>_row` says which genes share a feature.
    """
    genes = _on_chromosomes(genes, changes)
    promoter = promoters(genes)
    table = pd.DataFrame(
        {
            "chrom": genes["chrom"],
            "gene": genes["name"],
            "gene_id": genes["gene_id"],
            "feature_start": genes["start"],
            "feature_end": genes["end"],
            "strand": genes["strand"],
        }
    )
    features = {kind: tested_features(changes.get(kind)) for kind in ("boundaries", "compartments")}
    features |= {"tads": changes["tads"], "loops": loop_anchors(changes.get("loops"))}

    rows = {"tads": _own_tad(genes, promoter, features["tads"])}
    for kind in ("boundaries", "loops", "compartments"):
        pairs = overlaps(promoter, _reach(kind, features[kind]))
        rows[kind] = _most_changed(pairs, features[kind], len(genes))
        if kind == "loops":
            loops = features[kind]["loop"].iloc[pairs["feature"]].groupby(pairs["place"].to_numpy()).nunique()
            table["loops"] = loops.reindex(table.index, fill_value=0) if kind in changes else pd.NA

    table = table.join(_taken(features["tads"], rows["tads"], ["start", "end", "subtype"]))
    for kind, (prefix, columns) in TAKEN.items():
        table = table.join(_taken(features[kind], rows[kind], columns).add_prefix(f"{prefix}_"))
        table[f"{prefix}_row"] = rows[kind]
    return table


def _taken(features: pd.DataFrame, rows: pd.Series, columns: list[str]) -> pd.DataFrame:
    """The columns of each gene's feature, NA where it has none."""
    types = dict.fromkeys(["start", "end", "position", "partner"], "Int64") | {"called": "boolean"}
    taken = features.reindex(index=rows, columns=columns).set_axis(rows.index)
    return taken.astype({name: types[name] for name in columns if name in types})


def promoters(genes: pd.DataFrame) -> pd.DataFrame:
    """The base at which each gene starts to be read, or its middle if the strand is unknown."""
    last = np.maximum(genes["end"] - 1, genes["start"])
    strands = [genes["strand"].isin(["+"]), genes["strand"].isin(["-"])]
    start = np.select(strands, [genes["start"], last], (genes["start"] + last) // 2)
    return pd.DataFrame({"chrom": genes["chrom"], "start": start, "end": start + 1})


def _on_chromosomes(genes: pd.DataFrame, changes: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Spelled and ordered as in the tables of changes."""
    named = [table["chrom1" if kind == "loops" else "chrom"] for kind, table in changes.items()]
    known = pd.DataFrame({"chrom": pd.concat(named).unique()})
    index = pd.Series(known.index, chromosome_keys(known)).groupby(level=0).first()
    genes = genes.assign(order=chromosome_keys(genes).map(index)).dropna(subset="order")
    genes["chrom"] = known["chrom"].to_numpy()[genes["order"].astype(int)]
    return genes.sort_values(["order", "start", "name"], ignore_index=True)


def _reach(kind: str, sites: pd.DataFrame) -> pd.DataFrame:
    """A boundary or an anchor is placed to within a bin, so it reaches one bin further on each side."""
    if kind == "compartments":
        return sites
    bin_size = (sites["end"] - sites["start"]) // (2 if kind == "boundaries" else 1)
    return sites.assign(start=(sites["start"] - bin_size).clip(lower=0), end=sites["end"] + bin_size)


def _own_tad(genes: pd.DataFrame, promoter: pd.DataFrame, tads: pd.DataFrame) -> pd.Series:
    """Of the TADs that a gene overlaps: a changed one first, then one with its promoter, then the least."""
    pairs = overlaps(genes, tads)
    start, end, called = (tads[name].to_numpy()[pairs["feature"]] for name in ("start", "end", "called"))
    site = promoter["start"].to_numpy()[pairs["place"]]
    ranked = pairs.assign(unchanged=~called, outside=(site < start) | (site >= end), length=end - start)
    return _first(ranked.sort_values(["unchanged", "outside", "length", "feature"]), len(genes))


def _most_changed(pairs: pd.DataFrame, features: pd.DataFrame, count: int) -> pd.Series:
    """Of the features at each promoter: a changed one first, then the one with the largest effect."""
    called, effect = (features[name].to_numpy()[pairs["feature"]] for name in ("called", "effect"))
    ranked = pairs.assign(unchanged=~called, smallness=-np.abs(effect))
    return _first(ranked.sort_values(["unchanged", "smallness", "feature"]), count)


def _first(ranked: pd.DataFrame, count: int) -> pd.Series:
    """For each gene the row of its feature, or -1."""
    return ranked.groupby("place")["feature"].first().reindex(range(count), fill_value=-1)

"""One table of junctions for all libraries: merged, placed, measured in each, and named."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, fields

import numpy as np
import pandas as pd
import scipy

from hicdelta.contacts.genome import Chromsizes
from hicdelta.parallel import parallel_map
from hicdelta.rearrangements.blocks import Block
from hicdelta.rearrangements.calling import ENDS, SMALLEST_P, same_as
from hicdelta.rearrangements.edges import REACH
from hicdelta.rearrangements.quadrants import Quadrant, placed, quadrant
from hicdelta.rearrangements.search import SearchedMap
from hicdelta.rearrangements.survey import NEAREST, WAYS
from hicdelta.stats.adjust import adjust_pvalues

POSITIONS, WAY_COLUMNS = ["position1", "position2"], ["way1", "way2"]
BOUNDS = ["lowest1", "highest1", "lowest2", "highest2"]
WAY_OF = {"+": -1, "-": 1}
TYPES = {(-1, 1): "deletion", (1, -1): "duplication", (1, 1): "inversion", (-1, -1): "inversion"}
UNSEEN = "no map has contacts there"


def given_junctions(variants: pd.DataFrame, chromsizes: Chromsizes, resolution: int) -> pd.DataFrame:
    """The junctions of those variants that bins of `resolution` bp can show.

    Args:
        variants: BEDPE with strands and type. An inversion gives both its junctions, and any other variant
            without strands all four, of which `junction_table` keeps the brightest.

    Returns:
        ENDS, with the chromosomes in the genome's order, and `variant`, which those four share.
    """
    rows, rank = [], {name: place for place, name in enumerate(chromsizes)}
    for number, row in enumerate(variants.to_dict("records")):
        ends = [(row[f"chrom{side}"], (row[f"start{side}"] + row[f"end{side}"]) // 2) for side in "12"]
        is_within = ends[0][0] == ends[1][0]
        if any(position > chromsizes.get(chrom, -1) for chrom, position in ends):
            continue
        if is_within and ends[1][1] - ends[0][1] < NEAREST * resolution:
            continue
        stated = [WAY_OF.get(row[f"strand{side}"]) for side in "12"]
        is_inversion = is_within and row["type"] == "INV" and None in stated
        for index, ways in enumerate(WAYS.tolist()):
            if all(own in (None, way) for own, way in zip(stated, ways, strict=True)) and (
                not is_inversion or ways[0] == ways[1]
            ):
                first, second = sorted(zip(ends, ways, strict=True), key=lambda end: rank[end[0][0]])
                rows.append([*first[0], first[1], *second[0], second[1], f"{number} {index * is_inversion}"])
    return pd.DataFrame(rows, columns=[*ENDS, "variant"])


def junction_table(
    libraries: Mapping[str, SearchedMap],
    calls: Sequence[pd.DataFrame],
    given: pd.DataFrame | None,
    fdr: float,
    threads: int,
) -> pd.DataFrame:
    """The rows of results.rearrangements.JUNCTIONS, in the genome's order.

    Args:
        libraries: By sample. All have the same finest bin size.
        calls: What `call_junctions` found in each, or none for no search.
        given: From `given_junctions`.
    """
    names, first = list(libraries), next(iter(libraries.values()))
    table = _merged(names, calls, given, first.resolution)
    for name, library in libraries.items():
        for row, block in _blocks(library, table[table["best"] == name]):
            own = table.loc[row]
            found = placed(block, *_breaks(own), own["resolution"], own["window"])
            table.loc[row, [*POSITIONS, *BOUNDS, "placed_at"]] = [
                *found[:, 0],
                *found[:, 1:].ravel(),
                block.resolution,
            ]
    table = _one_each(table.assign(resolution=table["placed_at"]), names)

    measured = parallel_map(
        lambda name: _measured(libraries[name], table), names if len(table) else [], threads
    )
    sums = {
        field.name: pd.DataFrame(
            {name: each[field.name] for name, each in zip(names, measured, strict=False)},
            table.index,
            names,
            float,
        )
        for field in fields(Quadrant)
    }
    table = _with_given_tested(table, sums, fdr)
    rank = {name: place for place, name in enumerate(first.chromsizes)}
    table = table.sort_values(
        ["chrom1", "position1", "chrom2", "position2", "way1"], key=lambda column: column.replace(rank)
    )
    own_columns = [
        sums["strength"],
        sums["log2_ratio"].add_suffix(".log2"),
        sums["variance"].add_suffix(".variance"),
    ]
    by_sample = pd.concat(own_columns, axis=1).loc[table.index]
    described = _described(table, first.chromsizes).assign(
        reason=pd.Series(UNSEEN, table.index, "str").where(sums["strength"].isna().all(axis=1))
    )
    by_sample.columns = [f"{name}.strength" if name in described else name for name in by_sample]
    return pd.concat([described, by_sample], axis=1).reset_index(drop=True)


def _merged(
    names: list[str], calls: Sequence[pd.DataFrame], given: pd.DataFrame | None, size: int
) -> pd.DataFrame:
    """The best call of each junction, and then the given ones. `window` becomes a length in bp."""
    parts = [
        each.assign(
            best=name, found_in=[{name}] * len(each), window=each["window"] * each["resolution"], source="map"
        )
        for name, each in zip(names, calls, strict=False)
    ]
    if given is not None:
        # Near the diagonal only the corner stands out from the contacts that are there anyway.
        span = (given["position2"] - given["position1"]).where(given["chrom1"] == given["chrom2"], np.inf)
        window = (span / REACH).astype(float).clip(upper=REACH * size)
        parts.append(
            given.assign(resolution=size, window=window, found_in=[set()] * len(given), source="given")
        )
    numbers = [*POSITIONS, *WAY_COLUMNS, "resolution", "window"]
    columns = [
        "chrom1",
        "chrom2",
        *numbers,
        "contacts",
        "fold",
        "pvalue",
        "padj",
        "best",
        "found_in",
        "source",
        "variant",
    ]
    parts = [part for part in parts if len(part)] or [pd.DataFrame()]
    table = (
        pd.concat(parts, ignore_index=True).reindex(columns=columns).astype(dict.fromkeys(numbers, "int64"))
    )
    table = _one_each(table.sort_values("padj", kind="stable"), names)
    bounds = {name: table[f"position{name[-1]}"] for name in BOUNDS}
    return table.assign(**bounds, placed_at=table["resolution"])


def _one_each(table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """The first row of each junction, with the samples and the source of all its rows."""
    table = table.reset_index(drop=True)
    if table.empty:
        return table
    groups = table.groupby(same_as(table))
    found_in = groups["found_in"].agg(lambda each: [name for name in names if name in set().union(*each)])
    kept = table.loc[found_in.index].assign(
        found_in=found_in, source=groups["source"].min(), variant=groups["variant"].first()
    )
    return kept.reset_index(drop=True)


def _breaks(row: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    return row[POSITIONS].to_numpy(int), row[WAY_COLUMNS].to_numpy(int)


def _blocks(library: SearchedMap, table: pd.DataFrame) -> Iterator[tuple[int, Block]]:
    """Each row with its finest block, if the library has it. A block is read once."""
    for chrom, rows in table.groupby("chrom1"):
        partners = rows.groupby("chrom2").groups
        others = [str(name) for name in partners if name != chrom]
        if chrom in partners:
            yield from _with_rows(library.within(str(chrom), library.resolution), partners)
        if others and library.between_resolution:
            for block in library.between(str(chrom), others, library.finest_between):
                yield from _with_rows(block, partners)


def _with_rows(block: Block, partners: Mapping) -> list[tuple[int, Block]]:
    return [(row, block) for row in partners[block.second.chrom]]


def _measured(library: SearchedMap, table: pd.DataFrame) -> pd.DataFrame:
    found = {
        row: asdict(sums)
        for row, block in _blocks(library, table)
        if (sums := quadrant(block, *_breaks(table.loc[row]), table.at[row, "window"]))
    }
    columns = [field.name for field in fields(Quadrant)]
    return pd.DataFrame.from_dict(found, orient="index").reindex(index=table.index, columns=columns)


def _with_given_tested(table: pd.DataFrame, sums: Mapping[str, pd.DataFrame], fdr: float) -> pd.DataFrame:
    """A given junction that the search did not find is tested at its own place alone, in each library."""
    z = sums["z"].fillna(-np.inf)
    ranked = table.assign(z=z.max(axis=1).where(table["best"].isna(), np.inf)).sort_values(
        "z", ascending=False, kind="stable"
    )
    table = table[~(ranked["variant"].duplicated() & ranked["best"].isna()).sort_index()].copy()
    rows = table.index[table["best"].isna() & np.isfinite(z.max(axis=1))[table.index]]
    pvalues = (scipy.special.ndtr(-z.loc[rows]) * z.shape[1]).clip(SMALLEST_P, 1)
    table.loc[rows, "pvalue"] = pvalues.min(axis=1)
    table.loc[rows, "padj"] = adjust_pvalues(pvalues.min(axis=1).to_numpy())
    for row in rows:
        table.loc[row, ["contacts", "fold"]] = [
            sums[name].at[row, z.loc[row].idxmax()] for name in ("contacts", "fold")
        ]
        is_shown = pvalues.loc[row] * table.at[row, "padj"] / table.at[row, "pvalue"] <= fdr
        table.at[row, "found_in"] = z.columns[is_shown].tolist()
    return table


def _described(table: pd.DataFrame, chromsizes: Chromsizes) -> pd.DataFrame:
    described = pd.DataFrame(index=table.index)
    for side in "12":
        length, is_left = table[f"chrom{side}"].map(chromsizes).astype("int64"), table[f"way{side}"] < 0
        described[f"chrom{side}"] = table[f"chrom{side}"].astype("str")
        described[f"start{side}"] = (table[f"lowest{side}"] - table["placed_at"] * is_left).clip(
            0, length - 1
        )
        described[f"end{side}"] = (table[f"highest{side}"] + table["placed_at"] * ~is_left).clip(1, length)
        described[f"position{side}"] = table[f"position{side}"].clip(upper=length)
        described[f"strand{side}"] = np.where(is_left, "+", "-")
    is_within = table["chrom1"] == table["chrom2"]
    types = [
        TYPES[way1, way2] if within else "translocation"
        for way1, way2, within in zip(table["way1"], table["way2"], is_within, strict=True)
    ]
    return described.assign(
        name=[f"J{number + 1}" for number in range(len(table))],
        score=abs(np.log10(table["padj"].astype(float).fillna(1))),
        type=types,
        event=_events(table.assign(type=types)),
        found_in=pd.Series([",".join(names) or None for names in table["found_in"]], table.index, "str"),
        **table[["source", "contacts", "fold", "pvalue", "padj"]],
    )


def _events(table: pd.DataFrame) -> list[str]:
    """Two junctions in opposite quadrants of one point are one inversion, or one reciprocal translocation."""
    turned = table.assign(
        way1=1, way2=table["way1"] * table["way2"] * (table["type"] != "deletion")
    )  # no opposite
    firsts = table.iloc[same_as(turned.reset_index(drop=True))] if len(table) else table
    return [
        f"translocation {row.chrom1}:{in_megabases(row.position1)} Mb "
        f"to {row.chrom2}:{in_megabases(row.position2)} Mb"
        if row.type == "translocation"
        else span_name(row.type, row.chrom1, row.position1, row.position2)
        for row in firsts.itertuples()
    ]


def span_name(what: object, chrom: object, start: object, end: object) -> str:
    """As in "deletion chr1:76.38-78.07 Mb"."""
    return f"{what} {chrom}:{in_megabases(start)}-{in_megabases(end)} Mb"


def in_megabases(position: object) -> str:
    """To the kb, without needless zeros."""
    return f"{float(str(position)) / 1e6:.3f}".rstrip("0").rstrip(".")

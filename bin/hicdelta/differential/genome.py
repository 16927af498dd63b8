"""The genome-wide verdict: did all features of a kind shift, and by more than replicates do?"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
import scipy

from hicdelta.arrays import Floats
from hicdelta.contacts.resolution import in_units, roughly
from hicdelta.differential.calls import Criteria
from hicdelta.differential.decay import EDGES
from hicdelta.differential.scores import Scores, known_mean
from hicdelta.stats.design import Design
from hicdelta.stats.model import fit

COLUMNS = ["measure", "shift", "standard_error", "between_replicates", "pvalue", "verdict", "reason"]
COLUMNS += ["scope", "covered_bp", "features", "from_bp", "to_bp", "reference", "target"]
BACKGROUND_EXPLAINS = "the libraries differ in background, which could explain the shift"
REARRANGED = "over a tenth of the DNA is rearranged, which could explain the shift"
RANGES_DISAGREE = "it flattens at some distances and steepens at others"
NO_REPLICATES = "no replicates: this may be a difference between the two libraries alone"
OF_CHROMOSOMES = ("compartments", "decay", "background")  # these measures have a row for each chromosome
LEAST_FEATURES = 20  # from about this many, a median is near normal and no few features decide it
MOST_REARRANGED = 0.1
MOST_NAMED = 2  # chromosomes in a scope
MEDIAN_VARIANCE = np.pi / 2  # over that of a mean
MAD_TO_SD = 1 / scipy.special.ndtri(0.75)

Row = dict[str, object]


def verdicts(
    measures: Mapping[str, Scores],
    design: Design,
    criteria: Criteria,
    undiluted: Mapping[str, Scores] | None = None,
) -> pd.DataFrame:
    """A row for each measure, for the design's first contrast. `decay_ranges` gives a row for each range.

    Background dilutes some measures, and only an upper bound of it is known. `undiluted` has those measures
    with that bound taken away, and a shift gets its verdict only if it holds both ways.
    """
    rows: dict[str, Row] = {}
    for name, scores in measures.items():
        if name == "decay_ranges":
            rows |= _by_range(scores, design, criteria)
        else:
            rows[name] = _verdict(name, scores, design, criteria)
    for name, scores in (undiluted or {}).items():
        verdict = rows[name].get("verdict")
        if verdict in ("up", "down") and _verdict(name, scores, design, criteria).get("verdict") != verdict:
            rows[name] |= {"verdict": None, "reason": BACKGROUND_EXPLAINS}
    if {"up", "down"} <= {row.get("verdict") for name, row in rows.items() if name.startswith("decay")}:
        rows["decay"] |= {"verdict": None, "reason": RANGES_DISAGREE}
    table = pd.DataFrame([{"measure": name, **row} for name, row in rows.items()], columns=COLUMNS)
    return table.astype(dict.fromkeys(["covered_bp", "features", "from_bp", "to_bp"], "Int64"))


def beside_rearrangements(table: pd.DataFrame, rearranged_bp: float) -> pd.DataFrame:
    """The `verdicts`, without those on shifts that so much rearranged DNA could have made."""
    is_much = (rearranged_bp > MOST_REARRANGED * table["covered_bp"]).fillna(False).astype(bool)
    is_doubtful = (
        is_much & table["verdict"].isin(["up", "down"]) & table["measure"].str.startswith(OF_CHROMOSOMES)
    )
    return table.assign(
        verdict=table["verdict"].mask(is_doubtful), reason=table["reason"].mask(is_doubtful, REARRANGED)
    )


def library_levels(scores: Scores) -> tuple[Floats, Floats]:
    """Each library's level over all rows, and its variance from counting.

    The level is its median departure from the other libraries, plus the usual score. So a row that one
    library lacks moves none. Rows that have `pixels` get a mean with those weights, as in a saddle plot.
    """
    usual = pd.Series(known_mean(scores.values))
    departures, variances = pd.DataFrame(scores.values).sub(usual, axis=0), pd.DataFrame(scores.variances)
    if "pixels" in scores.features:
        pixels = scores.features["pixels"].where(usual.notna())
        weights = departures.notna().mul(pixels, axis=0)
        weights /= weights.sum()
        levels = (departures * weights).sum(min_count=1) + (usual * pixels / pixels.sum()).sum()
        noise = (variances * weights**2).sum(min_count=1)
    else:
        levels = departures.median() + usual.median()
        noise = MEDIAN_VARIANCE * variances.median() / departures.count()
    return levels.to_numpy(float), noise.to_numpy(float)


def _by_range(scores: Scores, design: Design, criteria: Criteria) -> dict[str, Row]:
    """The least effect holds for the change from one end of a range to the other, not for a tenfold."""
    rows = {}
    scores = _comparable(scores)
    ranges = np.searchsorted(EDGES, scores.features["from_bp"], "right")
    for index in np.unique(ranges):
        own = scores.rows(ranges == index)
        first, last = own.features["from_bp"].min(), own.features["to_bp"].max()
        name = f"decay_{in_units(EDGES[index - 1])}_{in_units(EDGES[index])}".replace(" ", "")
        least = criteria.min_effect / np.log10(last / first)
        rows[name] = _verdict("decay", own, design, replace(criteria, min_effect=least))
    return rows


def _comparable(scores: Scores) -> Scores:
    return scores.rows(np.isfinite(scores.values).sum(axis=1) > 1)


def _verdict(name: str, scores: Scores, design: Design, criteria: Criteria) -> Row:
    """Each library is summed up by its level, and those go into the model."""
    scores = _comparable(scores)
    levels, counting = library_levels(scores)
    known = np.isfinite(levels)
    design = Design(design.matrix[known], design.contrasts[:1])
    if not known.any() or not design.is_estimable:
        return {"reason": "nothing could be measured in both conditions"}
    levels, weights = levels[known], (design.contrasts @ np.linalg.pinv(design.matrix))[0]
    shift, noise = weights @ levels, np.sqrt(weights**2 @ counting[known])
    row: Row = {"shift": shift, **_scope(scores.features)}
    if name == "decay":
        row |= _sides(levels / np.log2(10), weights) | _distances(scores.features)
    elif name in OF_CHROMOSOMES:
        row |= {side: 2**level for side, level in _sides(levels, weights).items()}
    else:
        effects = pd.Series(scores.values[:, known] @ weights).dropna()
        row["features"] = len(effects)
        if len(effects) < LEAST_FEATURES:
            return row | {
                "reason": f"only {len(effects)} were measured, and a verdict needs {LEAST_FEATURES}"
            }
        spread = MAD_TO_SD * (effects - effects.median()).abs().median()
        noise = max(noise, spread * np.sqrt(MEDIAN_VARIANCE / len(effects)))
    if not design.residual_df:
        return row | {"reason": NO_REPLICATES} | _judged(shift, noise, noise, np.inf, criteria)
    spread = fit(levels[None], np.zeros((1, len(levels))), design, moderate=False).error.item()
    error, between = max(spread, noise), spread * np.sqrt(2 / (weights @ weights))
    pvalue = _pvalue(shift, error, design.residual_df)
    row |= {"standard_error": error, "between_replicates": between, "pvalue": pvalue}
    return row | _judged(shift, error, noise, design.residual_df, criteria)


def _judged(shift: float, error: float, noise: float, df: float, criteria: Criteria) -> Row:
    """The verdict, or why there is none. `noise` is the error that more replicates would not reveal."""
    if max(abs(shift), error) <= criteria.min_effect:
        return {"verdict": "unchanged"}
    if abs(shift) > criteria.min_effect and _pvalue(shift, error, df) <= criteria.fdr:
        return {"verdict": "up" if shift > 0 else "down"}
    if abs(shift) <= criteria.min_effect:
        return {"reason": "the shift is small, but so uncertain that a real one is not ruled out"}
    if _pvalue(shift, error, np.inf) <= criteria.fdr:
        return {
            "reason": f"the shift is {abs(shift) / error:.1f} standard errors, but replicates are too few"
        }
    return {"reason": f"the shift is within {'what replicates show' if error > noise else 'sampling noise'}"}


def _pvalue(shift: float, error: float, df: float) -> float:
    return float(2 * scipy.special.stdtr(df, -abs(shift) / max(error, 1e-9)))


def _sides(levels: Floats, weights: Floats) -> dict[str, float]:
    """The two levels whose difference is the shift. An interaction or a trend has no such two."""
    if not np.allclose([weights.clip(min=0).sum(), weights.clip(max=0).sum()], [1, -1]):
        return {}
    return {"reference": -weights.clip(max=0) @ levels, "target": weights.clip(min=0) @ levels}


def _distances(features: pd.DataFrame) -> Row:
    known = features.reindex(columns=["from_bp", "to_bp"])
    return {"from_bp": known["from_bp"].min(), "to_bp": known["to_bp"].max()}


def _scope(features: pd.DataFrame) -> Row:
    """From each chromosome's first feature to its last."""
    places = features.rename(columns={"chrom1": "chrom", "start1": "start", "end2": "end"})
    spans = places.groupby("chrom", sort=False).agg({"start": "min", "end": "max"})
    covered, names = int((spans["end"] - spans["start"]).sum()), spans.index.astype(str)
    where = f"{len(names)} chromosomes" if len(names) > MOST_NAMED else " and ".join(names)
    return {"scope": f"{roughly(covered)} of {where}", "covered_bp": covered}

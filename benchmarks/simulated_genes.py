"""A contrast's tables and its genes' expression, with runs along the genome in both and a planted link."""

import numpy as np
import pandas as pd

BIN = 25_000
COMPARTMENT_BIN = 100_000


def _runs(places: np.ndarray, length: float, rng: np.random.Generator) -> np.ndarray:
    """A normal value for each place, the same within blocks of about `length`."""
    edges = np.cumsum(rng.exponential(length, int(2 * places.max() / length) + 20))
    return rng.normal(size=len(edges) + 1)[np.searchsorted(edges, places)]


def _tested(places: np.ndarray, noise: np.ndarray | float, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """A third of the features change, in runs of 3 Mb that share their direction."""
    drive = _runs(places, 3e6, rng) + 0.7 * rng.normal(size=len(places))
    effect = np.where(np.abs(drive) > 1.2, 0.4 * drive, 0) + noise * rng.normal(size=len(places))
    return {"effect": effect, "called": np.abs(effect) > 3 * noise}


def simulated_changes(length: int, rng: np.random.Generator) -> dict[str, pd.DataFrame]:
    """The tables of one chromosome. Short TADs have the noisiest effects."""
    ends = np.cumsum(4 + rng.geometric(1 / 25, length // BIN)) * BIN
    ends = ends[ends < length]
    starts = np.append(0, ends[:-1])
    tads = pd.DataFrame({"chrom": "chr1", "start": starts, "end": ends})
    tads = tads.assign(**_tested(starts, 0.1 * np.sqrt(500_000 / (ends - starts)), rng))
    boundaries = pd.DataFrame({"chrom": "chr1", "start": ends - BIN, "end": ends + BIN, "position": ends})
    anchors = {"start1": starts + BIN, "end1": starts + 2 * BIN, "start2": ends - BIN, "end2": ends}
    bins = np.arange(0, length, COMPARTMENT_BIN)
    compartments = pd.DataFrame({"chrom": "chr1", "start": bins, "end": bins + COMPARTMENT_BIN})
    compartments = compartments.assign(**_tested(bins, 0.1, rng))
    switch = np.where(compartments["effect"] > 0, "B_to_A", "A_to_B")
    return {
        "tads": tads.assign(strength=tads["effect"], effect=tads["effect"].abs()),
        "boundaries": boundaries.assign(**_tested(ends, 0.1, rng)),
        "loops": pd.DataFrame({"chrom1": "chr1", "chrom2": "chr1", **anchors, **_tested(starts, 0.1, rng)}),
        "compartments": compartments.assign(switch=pd.Series(switch).where(compartments["called"])),
    }


def simulated_genes(length: int, rng: np.random.Generator) -> pd.DataFrame:
    """Seven genes a Mb, as in humans, in clusters and deserts."""
    places = np.arange(0, length - 20_000, 1000)
    density = np.exp(_runs(places, 1e6, rng))
    starts = np.sort(rng.choice(places, 7 * length // 10**6, p=density / density.sum()))
    names = [f"G{number}" for number in range(len(starts))]
    return pd.DataFrame(
        {"chrom": "chr1", "start": starts, "end": starts + 20_000, "name": names, "strand": "+"}
    )


def blockwise_expression(
    genes: pd.DataFrame, tads: pd.DataFrame, block: float | None, rng: np.random.Generator
) -> pd.DataFrame:
    """Fold changes of SD about 1, half of whose variance a block shares. None makes each TAD a block."""
    places = genes["start"].to_numpy()
    if block is None:
        shared = rng.normal(size=len(tads) + 1)[np.searchsorted(tads["end"], places, "right")]
    else:
        shared = _runs(places, block, rng)
    own = rng.standard_t(4, len(genes)) / np.sqrt(2)
    return pd.DataFrame({"gene": genes["name"], "log2FoldChange": (shared + own) / np.sqrt(2)})


def planted_effects(genes: pd.DataFrame, kind: str, table: pd.DataFrame) -> np.ndarray:
    """For each gene, the effect of the changed feature of that kind that lies at its promoter, or 0."""
    promoters, effects = genes["start"].to_numpy(), np.zeros(len(genes))
    reach = BIN if kind in ("boundaries", "loops") else 0
    for row in table[table["called"]].to_dict("records"):
        for side in ("1", "2") if kind == "loops" else ("",):
            near = (promoters >= row["start" + side] - reach) & (promoters < row["end" + side] + reach)
            effects[near] = row.get("strength", row["effect"])
    return effects

"""Scores of whole libraries on one chromosome: distance decay, background and copy number."""

import numpy as np
import pandas as pd

from hicdelta.arrays import Floats
from hicdelta.contacts.coverage import DISTANCE_CLASSES, Coverage, coverage_products, excess_shares
from hicdelta.contacts.offsets import Offsets
from hicdelta.contacts.resolution import longest_tad
from hicdelta.differential.scores import Scores, known_mean

CLASSES_PER_DOUBLING = 2
LEAST_CLASSES = 3


def library_measures(offsets: Offsets, chrom: str, length: int, resolution: int) -> dict[str, Scores]:
    """`decay` and `background` have one row. `copy_number` has one for each stretch between steps."""
    whole = pd.DataFrame({"chrom": [chrom], "start": 0, "end": length})
    farthest = min(longest_tad(resolution), int(offsets.valid.sum()) // 2)
    decays = [_decay(*library, farthest) for library in zip(offsets.coverages, offsets.floors, strict=True)]
    backgrounds = [_background(each) for each in offsets.coverages]

    firsts = np.concatenate([[0], offsets.steps])
    edges = np.append(firsts * resolution, length)
    stretches = pd.DataFrame({"chrom": chrom, "start": edges[:-1], "end": edges[1:]})
    contacts = (
        np.transpose([np.add.reduceat(each.own + each.near, firsts) for each in offsets.coverages]) + 0.5
    )
    contacts[:, [not each.total.any() for each in offsets.coverages]] = np.nan
    return {
        "decay": Scores(whole, *np.transpose(decays)[:, None]),
        "background": Scores(whole, *np.transpose(backgrounds)[:, None]),
        "copy_number": Scores(stretches, np.log2(contacts), 1 / (contacts * np.log(2) ** 2)),
    }


def copy_number_table(scores: Scores, samples: list[str]) -> pd.DataFrame:
    """log2 of each stretch's contacts over the median sample's, with each sample's usual stretch at 0."""
    known = np.isfinite(scores.values).any(axis=1)
    values = pd.DataFrame(scores.values[known], columns=samples)
    stretches = scores.features[known].reset_index(drop=True)
    relative = values.sub(known_mean(values.to_numpy()), axis=0)
    relative -= [
        _weighted_median(column, stretches["end"] - stretches["start"]) for _, column in relative.items()
    ]
    relative = relative.sub(relative.median(axis=1), axis=0)
    table = relative.melt(var_name="sample", value_name="log2_ratio", ignore_index=False).join(stretches)
    return table.assign(reason=pd.Series("no contacts", table.index).where(table["log2_ratio"].isna()))


def background_table(scores: Scores, samples: list[str]) -> pd.DataFrame:
    """Each sample's median share of background over the chromosomes, and its excess over the cleanest."""
    shares = 2 ** pd.DataFrame(scores.values).median()
    reason = pd.Series("no contacts between places 10 Mb or more apart", shares.index).where(shares.isna())
    return pd.DataFrame(
        {
            "sample": samples,
            "background": shares,
            "excess": excess_shares(shares.to_numpy()),
            "reason": reason,
        }
    )


def folding_table(strength: Scores, decay: Scores | None, samples: list[str]) -> pd.DataFrame:
    """Each sample's compartment strength and slope of decay, from a row for each chromosome."""
    log_strength, log_error = _over_genome(strength)
    slope, slope_error = _over_genome(decay) if decay else (np.nan * log_error,) * 2
    table = pd.DataFrame(
        {
            "sample": samples,
            "compartment_strength": 2**log_strength,
            "compartment_strength_error": 2**log_strength * np.log(2) * log_error,
            "decay_slope": slope / np.log2(10),
            "decay_slope_error": slope_error / np.log2(10),
        }
    )
    reason = np.where(np.isnan(slope), "too few distances have counts", "it shows no compartments")
    return table.assign(reason=pd.Series(reason).where(np.isnan(log_strength + slope)))


def _over_genome(scores: Scores) -> tuple[Floats, Floats]:
    """Each library's value and its error: the median departure from the others, as the verdict takes it."""
    usual = known_mean(scores.values)
    departures = pd.DataFrame(scores.values - usual[:, None])
    variances = np.pi / 2 * pd.DataFrame(scores.variances).median() / departures.count()
    return (departures.median() + pd.Series(usual).median()).to_numpy(float), np.sqrt(
        variances.to_numpy(float)
    )


def _decay(library: Coverage, floor: float, farthest: int) -> tuple[float, float]:
    """The change in log2 contacts over a tenfold distance, by a straight line; and its variance."""
    distances = np.arange(2, max(farthest, 2))
    classes = (np.log2(distances / 2) * CLASSES_PER_DOUBLING).astype(int)
    products = coverage_products(library.total)[distances]
    contacts, exposure = np.bincount(classes, library.by_distance[distances]), np.bincount(classes, products)
    signal = contacts - floor * exposure
    known = (signal > 0) & (exposure > 0)
    if known.sum() < LEAST_CLASSES:
        return np.nan, np.nan
    places = np.bincount(classes, np.log10(distances))[known] / np.bincount(classes)[known]
    weights = (places - places.mean()) / ((places - places.mean()) ** 2).sum()
    noise = contacts[known] / (signal[known] * np.log(2)) ** 2
    return weights @ np.log2(signal[known] / exposure[known]), weights**2 @ noise


def _background(library: Coverage) -> tuple[float, float]:
    contacts = library.background * library.total.sum() / 2 / DISTANCE_CLASSES
    return (
        (np.log2(library.background), 1 / (contacts * np.log(2) ** 2)) if contacts > 0 else (np.nan, np.nan)
    )


def _weighted_median(values: pd.Series, weights: pd.Series) -> float:
    known: Floats = values.dropna().to_numpy()
    order = np.argsort(known)
    cumulative = np.cumsum(weights[values.notna()].to_numpy()[order])
    return known[order][np.searchsorted(cumulative, cumulative[-1] / 2)] if len(known) else np.nan

"""The average of a track around boundaries and loop anchors."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from hicdelta.arrays import Floats
from hicdelta.association.groups import chromosome_keys
from hicdelta.contacts.genome import Chromsizes, canonical

FLANK = 20  # bins on each side of a site
COLUMNS = ["group", "sites", "offset", "mean", "standard_error"]

Track = Mapping[str, Floats]  # a value for each bin of each chromosome, NaN where unknown


def peak_counts(peaks: pd.DataFrame, chromsizes: Chromsizes, resolution: int) -> Track:
    """The peaks whose middle lies in each bin. A chromosome that the file leaves out is unknown."""
    middles = ((peaks["start"] + peaks["end"]) // 2 // resolution).groupby(chromosome_keys(peaks))
    by_chromosome = {key: bins.to_numpy() for key, bins in middles}
    counts: dict[str, np.ndarray] = {}
    for chrom, length in chromsizes.items():
        size = -(-length // resolution)
        bins = by_chromosome.get(canonical(chrom))
        counts[chrom] = np.full(size, np.nan) if bins is None else np.bincount(bins[bins < size], None, size)
    return counts


def average_profiles(track: Track, sites: pd.DataFrame, resolution: int) -> pd.DataFrame:
    """The mean of the track at each `offset` (bp, a bin's middle) from the middles of the sites.

    The group `all` holds every site. Sites with `called` and `effect` also form the groups `up`, `down`
    and `unchanged`. A place that several rows of a group share, as loops share an anchor, counts once.
    """
    sites = sites.reindex(columns=["chrom", "start", "end", "called", "effect"]).reset_index(drop=True)
    sites["edge"] = (sites["start"] + sites["end"] + resolution) // (2 * resolution)
    windows = pd.DataFrame(_windows(track, sites))
    windows.columns = (2 * np.arange(-FLANK, FLANK) + 1) * resolution // 2

    called = sites["called"].isin([True])
    groups = {
        "all": pd.Series(True, sites.index),
        "up": called & (sites["effect"] > 0),
        "down": called & (sites["effect"] < 0),
        "unchanged": sites["called"].isin([False]),
    }
    parts = [pd.DataFrame(columns=COLUMNS).astype(dict.fromkeys(COLUMNS[3:], float))]
    for group, members in groups.items():
        rows = windows.loc[sites[members].drop_duplicates(["chrom", "edge"]).index].dropna(how="all")
        if len(rows):
            columns = [group, len(rows), rows.columns, rows.mean().to_numpy(), rows.sem().to_numpy()]
            parts.append(pd.DataFrame(dict(zip(COLUMNS, columns, strict=True))))
    return pd.concat(parts, ignore_index=True).astype({"sites": int, "offset": int})


def _windows(track: Track, sites: pd.DataFrame) -> Floats:
    """(sites, 2 × FLANK) values, NaN beyond a chromosome's ends."""
    by_key = {canonical(chrom): values for chrom, values in track.items()}
    windows = np.full((len(sites), 2 * FLANK), np.nan)
    for key, edges in sites["edge"].groupby(chromosome_keys(sites)):
        if key in by_key:
            bins = edges.to_numpy(int)[:, None] + np.arange(-FLANK, FLANK)
            inside = (bins >= 0) & (bins < len(by_key[key]))
            windows[edges.index] = np.where(inside, by_key[key][bins * inside], np.nan)
    return windows

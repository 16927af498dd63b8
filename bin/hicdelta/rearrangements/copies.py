"""One library's copy number, from its coverage alone.

Coverage also follows restriction sites, GC and mappability, in waves of every length. So a step is judged
against how much neighbouring stretches of the same length differ in this library, and not against counting.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import scipy

from hicdelta.arrays import Floats, Ints
from hicdelta.contacts.copy_number import LEAST_STEP, LEAST_Z, SD_PER_MEDIAN_GAP, SHORTEST_BINS, mean_jumps
from hicdelta.contacts.genome import Chromsizes
from hicdelta.contacts.offsets import LEAST_COVERAGE
from hicdelta.rearrangements.visibility import usual_coverage

LEAST_READS = 20  # in a usual bin
TREND_CLASSES = 20
LEAST_PAIRS = 8  # of neighbouring stretches that do not overlap, to tell how much they differ
NO_COVERAGE = "no coverage: unmappable, not captured, or lost from every copy"
TOO_SHALLOW = "too few contacts"


def copy_number(
    coverage: Mapping[str, Floats], gc: Mapping[str, Floats], resolution: int, chromsizes: Chromsizes
) -> pd.DataFrame:
    """Cuts the genome into stretches of one level.

    Args:
        coverage: By chromosome, 2 × bins of `resolution` bp: all read ends, and those that join neighbours.
        gc: By chromosome, each bin's share of G and C, or nothing.

    Returns:
        chrom, start, end, log2_ratio, standard_error, state and reason. The rows tile the chromosomes.
    """
    reads, nearest = np.concatenate(list(coverage.values()), axis=1)
    counts = {chrom: own.shape[1] for chrom, own in coverage.items()}
    usual = usual_coverage(reads)
    if usual < LEAST_READS:
        return unknown_copies(chromsizes, TOO_SHALLOW)
    logs = np.log2(np.where(reads >= LEAST_COVERAGE * usual, reads / usual, np.nan))
    # A bias counts twice in the contacts of neighbours and once in all, where a copy counts once in both.
    # So their ratio follows the bias, and whatever folding does to the coverage, but not the copy number.
    logs -= _trend(logs, np.log2(np.where(nearest > 0, nearest, np.nan) / np.maximum(reads, 1)))
    if gc:
        content = [
            np.append(gc.get(chrom, []), np.full(count, np.nan))[:count] for chrom, count in counts.items()
        ]
        logs -= _trend(logs, np.concatenate(content))
    logs -= np.nanmedian(logs)
    tracks = dict(zip(coverage, np.split(logs, np.cumsum(list(counts.values()))[:-1]), strict=True))
    smooth = {
        chrom: scipy.ndimage.median_filter(own[np.isfinite(own)], SHORTEST_BINS, mode="mirror")
        for chrom, own in tracks.items()
    }
    lengths, errors = _errors(list(smooth.values()))

    tables = []
    for chrom, track in tracks.items():
        firsts = _stretches(smooth[chrom], lengths, errors)
        sizes = np.diff(firsts, append=len(smooth[chrom]))
        levels = np.append(
            [np.median(own) for own in np.split(track[np.isfinite(track)], firsts[1:]) if len(own)], np.nan
        )
        stretch = np.full(len(track), -1)
        stretch[np.isfinite(track)] = np.repeat(np.arange(len(firsts)), sizes)
        # A gap too short to be a stretch goes with the bins before it.
        is_gap = scipy.ndimage.binary_opening(stretch < 0, np.ones(SHORTEST_BINS))
        stretch = pd.Series(stretch).where(is_gap | (stretch >= 0)).ffill().bfill().fillna(-1).to_numpy(int)
        starts = np.flatnonzero(np.diff(stretch, prepend=-2))
        edges = np.append(starts * resolution, chromsizes[chrom])
        error = np.append(np.interp(sizes, lengths, errors), np.nan)
        own = {"log2_ratio": levels[stretch[starts]], "standard_error": error[stretch[starts]]}
        tables.append(pd.DataFrame({"chrom": chrom, "start": edges[:-1], "end": edges[1:], **own}))
    table = pd.concat(tables, ignore_index=True)
    ratio = table["log2_ratio"]
    differs = abs(ratio) >= np.maximum(LEAST_STEP, LEAST_Z * table["standard_error"])
    state = pd.Series(np.select([differs & (ratio > 0), differs], ["gain", "loss"], "neutral"))
    return table.assign(
        state=state.where(ratio.notna()), reason=pd.Series(NO_COVERAGE, table.index).where(ratio.isna())
    )


def unknown_copies(chromsizes: Chromsizes, reason: str) -> pd.DataFrame:
    """A row of NA for each chromosome."""
    table = pd.DataFrame({"chrom": list(chromsizes), "start": 0, "end": list(chromsizes.values())})
    return table.assign(log2_ratio=np.nan, standard_error=np.nan, state=None, reason=reason)


def _trend(logs: Floats, cause: Floats) -> Floats:
    """The median of `logs` at each bin's value of `cause`, joined by straight lines. 0 where it is NaN."""
    known = pd.DataFrame({"cause": cause, "log": logs}).dropna()
    classes = min(TREND_CLASSES, len(known) // TREND_CLASSES)
    if classes < 2:
        return np.zeros(len(logs))
    medians = known.groupby((known["cause"].rank(pct=True) * classes * (1 - 1e-9)).astype(int)).median()
    return np.nan_to_num(np.interp(cause, medians["cause"], medians["log"]))


def _errors(tracks: list[Floats]) -> tuple[Ints, Floats]:
    """Some lengths in bins, and the SD of the mean of a stretch of each: from the gaps to its neighbour."""
    lengths: list[int] = []
    errors: list[float] = []
    length = SHORTEST_BINS
    while True:
        gaps = np.concatenate(
            [[], *(mean_jumps(own, length)[length:-length] for own in tracks if len(own) > 2 * length)]
        )
        if len(gaps) < 2 * length * LEAST_PAIRS:
            return np.array(lengths or [1]), np.array(errors or [np.nan])
        lengths.append(length)
        errors.append(max(SD_PER_MEDIAN_GAP * np.median(abs(gaps)), 1e-3))
        length *= 2


def _stretches(track: Floats, lengths: Ints, errors: Floats) -> Ints:
    """The first bin of each. It starts from every possible step, and drops the least clear until all are."""
    if len(track) < 2 * SHORTEST_BINS:
        return np.zeros(min(len(track), 1), int)
    jumps = abs(mean_jumps(track, SHORTEST_BINS))
    firsts = np.union1d([0], np.flatnonzero(jumps == scipy.ndimage.maximum_filter1d(jumps, 3)))
    while len(firsts) > 1:
        sizes = np.diff(firsts, append=len(track))
        steps, variances = (
            abs(np.diff(np.add.reduceat(track, firsts) / sizes)),
            np.interp(sizes, lengths, errors) ** 2,
        )
        z = np.nan_to_num(steps / np.sqrt(variances[1:] + variances[:-1]))
        is_weak = (z < LEAST_Z) | (steps < LEAST_STEP) | (np.minimum(sizes[1:], sizes[:-1]) < SHORTEST_BINS)
        if not is_weak.any():
            break
        z[~is_weak] = np.inf
        is_weakest = is_weak & (z <= np.append(z[1:], np.inf)) & (z < np.append(np.inf, z[:-1]))
        firsts = np.delete(firsts, 1 + np.flatnonzero(is_weakest))
    return firsts

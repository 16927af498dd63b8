"""Finds where the copy number of one library steps up or down against another's.

A step is a jump in the median log ratio between the windows on its two sides (screening and ranking,
Niu and Zhang 2012). Folding moves near and far contacts opposite ways, or only one of them, so a jump counts
where both make it, and the contacts within the bins too. Copies that lie on another chromosome add no far
contacts. They show within the bins themselves, and count where they go on for longer than a TAD can.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np
import scipy

from hicdelta.arrays import Bools, Floats, Ints
from hicdelta.contacts.coverage import Coverage, equally_clean

LEAST_STEP = np.log2(4 / 3)  # one copy in four; a step from two copies to three is 0.58
LEAST_Z = 4
WINDOW_BP = 1_000_000
LEAST_WINDOW_BINS = 5
SHORTEST_BINS = 3  # of a stretch with a copy number of its own
SHORTEST_BP = 300_000
SHORT_LENGTHS = 16  # that are tried, from the shortest to two windows
LEAST_STRETCHES = 10  # on a chromosome, to tell how much they differ
SD_PER_MAD = 1.4826
LASTING_WINDOWS = 5
LASTING_STEP = 0.75 * LEAST_STEP  # near contacts cross a step, and blur a short stretch
LEAST_OWN_SHARE = 0.05  # of a library's contacts; with less, its main diagonal has been filtered out
SD_PER_MEDIAN_GAP = 1.048  # of normal values, over the median gap between two of them
MEDIAN_INEFFICIENCY = np.sqrt(np.pi / 2)


def copy_number_steps(libraries: Sequence[Coverage], valid: Bools, resolution: int, longest_tad: int) -> Ints:
    """The first bin after each step that any library has against the deepest. `longest_tad` is in bins."""
    bins = np.flatnonzero(valid)
    window = max(WINDOW_BP // resolution, LEAST_WINDOW_BINS)
    if len(bins) < 2 * window:
        return np.zeros(0, int)
    libraries = equally_clean(libraries)
    deepest = max(libraries, key=lambda each: (each.total.sum(), each.own.sum()))
    evidence = np.zeros(len(bins))
    for each in libraries:
        if each is not deepest:
            evidence = np.maximum(evidence, _step_sizes(each, deepest, bins, window, longest_tad))
    # Libraries that share a step may place it a bin apart.
    is_peak = evidence == scipy.ndimage.maximum_filter1d(evidence, window // 2 * 2 + 1)
    steps = _placed(np.flatnonzero(is_peak & (evidence > 0)), libraries, bins, window)
    shortest = max(SHORTEST_BP // resolution, SHORTEST_BINS)
    short = [
        _short_stretches(each, deepest, bins, shortest, 2 * window)
        for each in libraries
        if each is not deepest
    ]
    ends = _ends(short)
    steps = _joined(ends, steps)
    return bins[
        steps[np.isin(steps, ends) | _last(steps, libraries, deepest, bins, LASTING_WINDOWS * window)]
    ]


def _last(steps: Ints, libraries: Sequence[Coverage], other: Coverage, bins: Ints, reach: int) -> Bools:
    """Whether some library keeps its new level up to the next step, or for `reach` bins. A wave does not."""
    edges, found = np.array([0, *steps, len(bins)]), np.zeros(len(steps), bool)
    for each in libraries:
        track = _log_ratio((each.own + each.near)[bins], (other.own + other.near)[bins])
        for index, (first, step, stop) in enumerate(zip(edges, steps, edges[2:], strict=False)):
            before, after = track[max(first, step - reach) : step], track[step : min(stop, step + reach)]
            found[index] |= abs(np.median(after) - np.median(before)) >= LASTING_STEP
    return found


def with_breaks(steps: Ints, breaks: Iterable[int], resolution: int, n_bins: int) -> Ints:
    """The `steps`, in bins, with the `breaks` of junctions, in bp. A step beside a break gives way to it."""
    places = (np.fromiter(breaks, int) + resolution // 2) // resolution
    return _joined(np.unique(places[(places > 0) & (places < n_bins)]), steps)


def _joined(sure: Ints, others: Ints) -> Ints:
    is_apart = abs(others[:, None] - sure).min(axis=1, initial=SHORTEST_BINS) >= SHORTEST_BINS
    return np.union1d(sure, others[is_apart]).astype(int)


def _short_stretches(library: Coverage, other: Coverage, bins: Ints, shortest: int, longest: int) -> Floats:
    """Stretches × (fit, first, stop): those too short for a window's median to follow.

    Both kinds of contact must stand out from both flanks. Errors come from how much stretches of that length
    differ from their neighbours along the chromosome, since biases and folding run in waves.
    """
    tracks = np.array(
        [
            _log_ratio((library.own + library.near)[bins], (other.own + other.near)[bins]),
            _log_ratio(library.far[bins], other.far[bins]),
        ]
    )
    tracks = scipy.ndimage.median_filter(tracks, (1, SHORTEST_BINS), mode="mirror")
    found = [np.zeros((0, 3))]
    lengths = np.unique(np.geomspace(shortest, max(longest, shortest), SHORT_LENGTHS).round()).astype(int)
    for length in lengths[lengths * LEAST_STRETCHES <= len(bins)]:
        jumps = np.array([mean_jumps(track, length) for track in tracks])
        if abs(jumps).max(axis=1).min() < LEAST_STEP:  # as on most chromosomes, which spares the medians
            continue
        sizes = _least_agreeing(jumps[:, :-length], -jumps[:, length:]) * np.sign(jumps[:, :-length])
        errors = np.maximum(SD_PER_MAD * np.median(abs(jumps), axis=1, keepdims=True), 1e-3)
        z = _least_agreeing(*(sizes / errors))
        firsts = np.flatnonzero((_least_agreeing(*sizes) >= LEAST_STEP) & (z >= LEAST_Z))
        firsts = firsts[firsts > 0]
        fit = abs(jumps[:, firsts] - jumps[:, firsts + length]).sum(axis=0) * np.sqrt(length)
        found.append(np.column_stack([fit, firsts, firsts + length]))
    return np.vstack(found)


def _ends(stretches: Sequence[Floats]) -> Ints:
    """Those of the best stretch wherever several overlap."""
    every, kept = np.vstack([np.zeros((0, 3)), *stretches]), []
    every = every[np.argsort(-every[:, 0], kind="stable"), 1:].astype(int)
    while len(every):
        first, stop = every[0]
        kept += [first, stop]
        every = every[(every[:, 0] > stop + SHORTEST_BINS) | (every[:, 1] < first - SHORTEST_BINS)]
    return np.unique(kept).astype(int)


def _step_sizes(library: Coverage, other: Coverage, bins: Ints, window: int, longest_tad: int) -> Floats:
    """The size of the step before each of `bins`, and 0 where there is none."""
    near = _log_ratio((library.own + library.near)[bins], (other.own + other.near)[bins])
    far = _log_ratio(library.far[bins], other.far[bins])
    own = _log_ratio(library.own[bins], other.own[bins])
    near_jump, far_jump = _jumps(near, window), _jumps(far, window)

    both = _least_agreeing(near_jump, far_jump)
    has_own = all(each.own.sum() >= LEAST_OWN_SHARE * each.total.sum() for each in (library, other))
    if has_own:  # folding moves these least of all
        both = np.minimum(both, _least_agreeing(_jumps(own, window), far_jump))
    if (found := both >= LEAST_STEP).any():
        found &= abs(near_jump + far_jump) / 2 >= LEAST_Z * _noise((near + far) / 2, window)
    sizes = _peaks(found, np.sign(near_jump), (near + far) / 2, window)

    if has_own:
        before, after = _medians_around(own, window, math.ceil(longest_tad / window))
        own_jump = after.mean(axis=0) - before.mean(axis=0)
        gap = np.maximum(after.min(axis=0) - before.max(axis=0), before.min(axis=0) - after.max(axis=0))
        least = max(LEAST_STEP, LEAST_Z * _noise(own, window) / np.sqrt(len(before)))
        found = (abs(own_jump) >= least) & (gap >= abs(own_jump) / 2)  # or a few changed TADs would do
        # Medians jump all around a true step.
        found = scipy.ndimage.binary_opening(found, np.ones(window // 2))
        sizes = np.maximum(sizes, _peaks(found, np.sign(own_jump), own, window))
    return sizes


def _log_ratio(counts: Floats, others: Floats) -> Floats:
    """Drawn to 0 where `counts` are too few to tell, so that a shallow library shows no steps."""
    return np.log2((counts + 1) / (others * counts.sum() / max(others.sum(), 1) + 1))


def _least_agreeing(first: Floats, second: Floats) -> Floats:
    return np.where(first * second > 0, np.minimum(abs(first), abs(second)), 0)


def _jumps(values: Floats, window: int) -> Floats:
    """The median of the window that starts at each place, less that of the window before it."""
    before, after = _medians_around(values, window, 1)
    return after[0] - before[0]


def _medians_around(values: Floats, window: int, count: int) -> tuple[Floats, Floats]:
    """The medians of `count` windows before each place, and of as many from it on: each count × places."""
    half, length = window // 2, window // 2 * 2 + 1
    medians = scipy.ndimage.median_filter(np.pad(values, count * length, "symmetric"), length)
    places, reach = np.arange(len(values)) + count * length, np.arange(count)[:, None] * length + half
    return medians[places - reach - 1], medians[places + reach]


def _noise(values: Floats, window: int) -> float:
    """The standard error of a jump, from how much neighbouring bins differ, or neighbouring windows if more.

    Biases and folding move the coverage in waves, which single bins do not show.
    """
    spread = SD_PER_MEDIAN_GAP * np.median(abs(np.diff(values)))
    waves = SD_PER_MAD * np.median(abs(_jumps(values, window)))
    return float(max(spread * MEDIAN_INEFFICIENCY * np.sqrt(2 / window), waves))


def _peaks(found: Bools, signs: Floats, values: Floats, window: int) -> Floats:
    """One jump of `values` for each run. Medians jump alike all around a step, and means most at the step."""
    if not found.any():
        return np.zeros(len(values))
    jumps, sizes = abs(mean_jumps(values, window)), np.zeros(len(values))
    for sign in (-1, 1):
        runs, _ = scipy.ndimage.label(found & (signs == sign))
        for (run,) in scipy.ndimage.find_objects(runs):
            sizes[run.start + np.argmax(jumps[run])] = jumps[run].max()
    return sizes


def _placed(steps: Ints, libraries: Sequence[Coverage], bins: Ints, window: int) -> Ints:
    """Moves each step, by up to half a window, to where all libraries together show it best.

    Near contacts cross a step and blur it, so only those within the bins and the far ones count. A bin's bias
    moves both, and otherwise than a step does. Fisher's discriminant weighs them so that it cancels.
    """
    if not len(steps):
        return steps
    places = np.add.outer(steps, np.arange(-(window // 2), window // 2 + 1)).clip(1, len(bins) - 1)
    own, far = (np.sum([getattr(each, part) for each in libraries], axis=0)[bins] for part in ("own", "far"))
    evidence = np.zeros(places.shape)
    for each in libraries:
        tracks = np.array([_log_ratio(each.own[bins], own), _log_ratio(each.far[bins], far)])
        jumps = np.array([mean_jumps(track, window)[places] for track in tracks])
        weights = np.linalg.pinv(np.cov(np.diff(tracks)), hermitian=True) @ jumps.mean(axis=2)
        evidence += (weights[:, :, None] * jumps).sum(axis=0)
    return np.unique(places[np.arange(len(steps)), evidence.argmax(axis=1)])


def mean_jumps(values: Floats, window: int) -> Floats:
    """The mean of the `window` values that start at each place, less that of the `window` before it."""
    sums = np.cumsum(np.pad(values, (window + 1, window), "symmetric"))
    before, at, after = (sums[first : first + len(values)] for first in (0, window, 2 * window))
    return (after - 2 * at + before) / window

"""What a map would hold without any structure."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse

from hicdelta.arrays import Bools, Floats, Ints
from hicdelta.contacts.balance import IGNORED_DIAGONALS
from hicdelta.contacts.capture import fit_capture
from hicdelta.contacts.coverage import Coverage, coverage
from hicdelta.contacts.offsets import is_covered
from hicdelta.loops.windows import STEPS

MAX_ROUNDS = 50
TOLERANCE = 3e-3


@dataclass(frozen=True)
class Background:
    """Pixel (i, j) is expected to hold bias[i] · bias[j] · decay[j − i]."""

    bias: Floats  # 0 for a masked bin
    decay: Floats  # 0 on a diagonal that is left out
    catch: Floats | None = None  # in a captured map, that is multiplied by catch[i] + catch[j]

    def windows(self, places: Ints) -> Floats:
        """As `windows.windows`. It is 0 below the diagonal, beyond `decay` and outside the chromosome."""
        rows, columns = (at(self.bias, places[:, [side]] + STEPS).astype(np.float32) for side in (0, 1))
        distances = np.diff(places) + np.arange(1 - len(STEPS), len(STEPS))
        by_pixel = sliding_window_view(at(self.decay, distances).astype(np.float32), len(STEPS), 1)[:, ::-1]
        if self.catch is not None:
            first, second = (at(self.catch, places[:, [side]] + STEPS).astype(np.float32) for side in (0, 1))
            by_pixel = by_pixel * (first[:, :, None] + second[:, None, :])
        return by_pixel * rows[:, :, None] * columns[:, None, :]

    def one_sided_sums(self) -> Floats:
        """Each bin's expected contacts with later bins, and with earlier ones (2 × bins)."""
        length = scipy.fft.next_fast_len(len(self.bias) + len(self.decay), real=True)
        decay = scipy.fft.rfft(self.decay, length)

        def sums(own: Floats, partners: Floats) -> Floats:
            spectra = scipy.fft.rfft(partners, length) * [decay.conj(), decay]
            return own * scipy.fft.irfft(spectra, length)[:, : len(own)]

        if self.catch is None:
            return sums(self.bias, self.bias)
        return sums(self.bias * self.catch, self.bias) + sums(self.bias, self.bias * self.catch)

    def pixels(self) -> Ints:
        """On each diagonal, how many lie between two bins that are not masked."""
        length = scipy.fft.next_fast_len(len(self.bias) + len(self.decay), real=True)
        pairs = scipy.fft.irfft(abs(scipy.fft.rfft(self.bias > 0, length)) ** 2, length)
        return np.rint(pairs[: len(self.decay)]).astype(int)


@dataclass(frozen=True)
class BetweenBackground:
    """Bin i of one chromosome and bin j of another are expected to share rows[i] · columns[j] contacts."""

    rows: Floats
    columns: Floats

    def windows(self, places: Ints) -> Floats:
        """As `windows.windows`. It is 0 outside either chromosome."""
        return (
            at(self.rows, places[:, :1] + STEPS)[:, :, None]
            * at(self.columns, places[:, 1:] + STEPS)[:, None]
        )


def between_background(counts: sparse.csr_array, first: Floats, second: Floats) -> BetweenBackground:
    """Scales two chromosomes' biases to the sum of their `counts`, bins of the first × bins of the second."""
    total = (first > 0) @ (counts @ (1.0 * (second > 0)))
    return BetweenBackground(first * total / max(first.sum() * second.sum(), 1e-300), second)


def at(values: Floats, places: Ints) -> Floats:
    """`values[places]`, with 0 for a place beyond either end."""
    return np.where((places >= 0) & (places < len(values)), values.take(places, mode="clip"), 0)


def whole_background(libraries: Sequence[Coverage]) -> Background:
    """The background of the libraries' sum, from their contacts at all distances."""
    total = np.sum([each.total for each in libraries], axis=0)
    by_distance = np.sum([each.by_distance for each in libraries], axis=0)
    by_distance[0] = 0
    found = fit_background(total * is_covered(total), by_distance)
    found.decay[:IGNORED_DIAGONALS] = 0
    return found


def captured_background(counts: sparse.csr_array, baits: Bools, width: int | None = None) -> Background:
    """The background of a captured map's upper triangle, from its first `width` diagonals or all."""
    found = fit_capture(counts, baits, width)
    return Background(found.bias, found.decay, found.catch)


def own_background(counts: sparse.csr_array, resolution: int, baits: Bools | None) -> Background:
    """The background of one upper triangle, which is captured if it has `baits`."""
    if baits is None:
        return whole_background([coverage(counts, resolution)])
    return captured_background(counts, baits)


def coarser(sums: Coverage, factor: int) -> Coverage:
    """The sums in bins of `factor` times the size, as if contacts lay evenly within those."""
    if factor == 1:
        return sums
    firsts = np.arange(0, len(sums.own), factor)
    own, near, far = (np.add.reduceat(each, firsts) for each in (sums.own, sums.near, sums.far))
    tent = 1 - abs(np.arange(1 - factor, factor)) / factor
    by_distance = np.convolve(sums.by_distance, tent)[factor - 1 :][firsts]
    # Some contacts between the finer bins now lie within one.
    moved = min((by_distance[0] - own.sum()) / max(near.sum(), 1e-300), 0.5) * near
    return Coverage(own + moved, near - 2 * moved, far, by_distance, sums.floor, max(sums.reach // factor, 1))


def fit_background(by_bin: Floats, by_distance: Floats) -> Background:
    """Fits bias[i] · bias[j] · decay[j − i] to the contacts of each bin and diagonal, by Poisson likelihood.

    Unlike balancing, this knows that a bin beside a gap has fewer partners, and each round is two
    convolutions, whatever the number of contacts.
    """
    covered = np.flatnonzero(by_bin)
    bias, decay = np.zeros(len(by_bin)), np.zeros(len(by_distance))
    if not len(covered) or not by_distance.any():
        return Background(bias, decay)
    span = slice(covered[0], covered[-1] + 1)
    wanted, width = by_bin[span], len(by_distance)
    n = len(wanted)
    length = scipy.fft.next_fast_len(n + width, real=True)
    own = np.sqrt(wanted / wanted.mean())
    for _ in range(MAX_ROUNDS):
        spectrum = scipy.fft.rfft(own, length)
        pairs = scipy.fft.irfft(abs(spectrum) ** 2, length)[:width]
        decay = np.divide(by_distance, pairs, out=np.zeros(width), where=pairs > 1e-9 * pairs[0])
        fitted = own * scipy.fft.irfft(spectrum * 2 * scipy.fft.rfft(decay, length).real, length)[:n]
        ratio = np.divide(wanted, fitted, out=np.ones(n), where=fitted > 1e-9 * wanted.mean())
        if abs(ratio - 1).max() < TOLERANCE:
            break
        own = own * ratio ** (2 / 3)  # less than a whole step, as both bins of a pixel move
    bias[span] = own
    return Background(bias, decay)

"""The track that tells compartment A from B: a user's signal, GC content or gene density."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from hicdelta.api.arguments import File
from hicdelta.api.intervals import TableSource, as_intervals, as_track, described
from hicdelta.arrays import Floats, Ints
from hicdelta.compartments.tracks import gene_density, mean_signal, opposition
from hicdelta.contacts.genome import Chromsizes, canonical, spelled_as
from hicdelta.errors import InputError
from hicdelta.io.fasta import read_gc


@dataclass(frozen=True)
class Orientation:
    """Called with a chromosome's name, it gives a value for each bin that is high in A, or None."""

    source: str | None = None  # track, fasta or genes
    values: Mapping[str, Floats] = field(default_factory=dict)
    notes: Sequence[str] = ()

    def __call__(self, chrom: str) -> Floats | None:
        return self.values.get(chrom)


def orienting_track(
    track: TableSource | None,
    fasta: File | None,
    genes: TableSource | None,
    chromsizes: Chromsizes,
    resolution: int,
) -> Orientation:
    """The first that is given of a signal, GC content and gene density.

    In many plants the gene-rich chromatin is poor in GC. Where the two run against each other, genes decide.
    """
    edges = {chrom: np.append(np.arange(0, size, resolution), size) for chrom, size in chromsizes.items()}
    if track is not None:
        table = as_track(track, chromsizes).dropna()
        return Orientation("track", _binned(table, described(track), mean_signal, edges))
    density = {}
    if genes is not None:
        density = _binned(as_intervals(genes, chromsizes), described(genes), gene_density, edges)
    if fasta is None:
        return Orientation(None if genes is None else "genes", density)
    content = gc_content(Path(fasta), chromsizes, resolution)
    gc = {chrom: _padded(content.get(chrom, np.empty(0)), len(edges[chrom]) - 1) for chrom in edges}
    if correlation := opposition(gc, density):
        note = (
            f"GC content and gene density disagree in this genome (Spearman correlation {correlation:.2f}), "
            "so the gene-rich compartment is called A, though it is poorer in GC."
        )
        return Orientation("genes", density, [note])
    return Orientation("fasta", gc)


def _binned(
    table: pd.DataFrame,
    source: str,
    summary: Callable[[pd.DataFrame, Ints], Floats],
    edges: Mapping[str, Ints],
) -> dict[str, Floats]:
    if table.empty:
        return {}
    _require_shared(source, table["chrom"].isin(list(edges)).any(), edges)
    rows = table.groupby("chrom").indices
    return {chrom: summary(table.iloc[rows.get(chrom, [])], edges[chrom]) for chrom in edges}


def _padded(values: Floats, count: int) -> Floats:
    """Exactly `count` values, with NaN past those given."""
    return np.append(values, np.full(count, np.nan))[:count]


def gc_content(fasta: Path, chromsizes: Chromsizes, resolution: int) -> dict[str, Floats]:
    """The share of G and C in each bin of each chromosome that the FASTA file and the maps share."""
    known, content = spelled_as(chromsizes), {}
    for name, (length, gc) in read_gc(fasta, resolution).items():
        if chrom := known.get(canonical(name)):
            # A round length is the end of a map's last bin, and the chromosome may go on after it.
            exact = chromsizes[chrom] % 1000 and length > resolution
            if (exact and length != chromsizes[chrom]) or chromsizes[chrom] - length >= resolution:
                raise InputError(
                    f"{name} has {length:,} bp in {fasta} and {chromsizes[chrom]:,} bp in the maps",
                    "Give the assembly that the reads were mapped to",
                )
            content[chrom] = gc
    _require_shared(str(fasta), bool(content), chromsizes)
    return content


def _require_shared(source: str, shared: bool, chromsizes: Collection[str]) -> None:
    if chromsizes and not shared:
        raise InputError(
            f"{source} has none of the maps' chromosomes",
            f"Name them as the maps do, such as {', '.join(list(chromsizes)[:3])}, or give --aliases",
        )

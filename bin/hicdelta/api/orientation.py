"""The track that tells compartment A from B: a user's signal, GC content or gene density."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from hicdelta.api.arguments import File
from hicdelta.api.intervals import TableSource, as_intervals, as_track, described
from hicdelta.arrays import Floats
from hicdelta.compartments.tracks import gene_density, mean_signal
from hicdelta.contacts.genome import Chromsizes, canonical, spelled_as
from hicdelta.errors import InputError
from hicdelta.io.fasta import read_gc


def oriented_by(track: TableSource | None, fasta: File | None, genes: TableSource | None) -> str | None:
    """The name of the first that is given, which is the one that decides."""
    given = {"track": track, "fasta": fasta, "genes": genes}
    return next((name for name, source in given.items() if source is not None), None)


def orienting_track(
    track: TableSource | None,
    fasta: File | None,
    genes: TableSource | None,
    chromsizes: Chromsizes,
    resolution: int,
) -> Callable[[str], Floats | None]:
    """A function from a chromosome's name to a value for each of its bins, which is high in A."""
    edges = {chrom: np.append(np.arange(0, size, resolution), size) for chrom, size in chromsizes.items()}
    if track is not None:
        source, table, summary = track, as_track(track, chromsizes).dropna(), mean_signal
    elif fasta is not None:
        gc = gc_content(Path(fasta), chromsizes, resolution)
        return lambda chrom: _padded(gc.get(chrom, np.empty(0)), len(edges[chrom]) - 1)
    elif genes is not None:
        source, table, summary = genes, as_intervals(genes, chromsizes), gene_density
    else:
        return lambda chrom: None
    if table.empty:
        return lambda chrom: None
    _require_shared(described(source), table["chrom"].isin(list(chromsizes)).any(), chromsizes)
    rows = table.groupby("chrom").indices
    return lambda chrom: summary(table.iloc[rows.get(chrom, [])], edges[chrom])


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


def _require_shared(source: str, shared: bool, chromsizes: Chromsizes) -> None:
    if chromsizes and not shared:
        raise InputError(
            f"{source} has none of the maps' chromosomes",
            f"Name them as the maps do, such as {', '.join(list(chromsizes)[:3])}",
        )

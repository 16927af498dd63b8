"""The part of `check` that reads signal and expression, and settles what each file is used for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from hicdelta.api.intervals import PLACE, TableSource, as_intervals, described
from hicdelta.api.orientation import Orientation, orienting_track
from hicdelta.association.expression import matched_expression
from hicdelta.association.genes import distinct_genes
from hicdelta.contacts.genome import Chromsizes, canonical
from hicdelta.errors import InputError
from hicdelta.io.expression import expression_of_frame, read_expression
from hicdelta.io.genes import read_genes
from hicdelta.io.signal import read_signal
from hicdelta.planning.problems import Problems


@dataclass(frozen=True)
class Annotations:
    """A run's files other than maps."""

    intervals: Mapping[str, Path]  # tads, loops, ctcf, genes and svs
    fasta: Path | None
    peaks: Mapping[str, Path]  # these three by name
    signal: Mapping[str, Path]
    expression: Mapping[str, Path]


def as_genes(source: TableSource) -> pd.DataFrame:
    """One row for each gene, with chrom, start, end, name, strand and gene_id."""
    if not isinstance(source, pd.DataFrame):
        return distinct_genes(read_genes(Path(source)))
    extra = source.reindex(columns=["strand", "gene_id"]).reset_index(drop=True)
    return distinct_genes(as_intervals(source).join(extra))


def expression_of(genes: pd.DataFrame, source: TableSource) -> pd.DataFrame:
    """The expression of each of the genes, which have `gene` and `gene_id`. Refuses a table with none."""
    table = expression_of_frame(source) if isinstance(source, pd.DataFrame) else read_expression(Path(source))
    matched = matched_expression(genes, table)
    if len(genes) and matched["log2_fold_change"].isna().all():
        raise InputError(
            f"The genes in {described(source)}, such as {table['label1'].iloc[0]}, are not among those of "
            f"--genes on these chromosomes, such as {genes['gene'].iloc[0]}",
            "Name them alike. A GTF as --genes has both symbols and Ensembl ids",
        )
    return matched


def require_genes(genes: TableSource | None) -> TableSource:
    """Refuses expression without the genes that place it."""
    if genes is None:
        raise InputError("The table of expression does not say where its genes lie", "Give --genes as well")
    return genes


def check_expression(
    tables: Mapping[str, TableSource], genes: TableSource | None, contrasts: Sequence[str], kept: Chromsizes
) -> tuple[dict[str, int], list[str]]:
    """From each contrast that has a table to that table's index, and notes on how many genes each names."""
    listed = as_genes(require_genes(genes)).rename(columns={"name": "gene"})
    listed = listed[listed["chrom"].map(canonical).isin(list(map(canonical, kept)))]
    chosen: dict[str, int] = {}
    notes = []
    for index, (name, source) in enumerate(tables.items()):
        contrast = _contrast_named(name, contrasts, len(tables))
        if chosen.setdefault(contrast, index) != index:
            raise InputError(f"Two tables are for {contrast}", "Give one for each contrast")
        known = expression_of(listed, source)["log2_fold_change"].count()
        notes.append(
            f"{Path(described(source)).name} gives {known:,} of {len(listed):,} genes a fold change, "
            f"which is read as target over reference of {contrast}."
        )
    return chosen, notes


def _contrast_named(name: str, contrasts: Sequence[str], tables: int) -> str:
    """The contrast whose id the name holds, as deseq2_ko_vs_wt does, or else the only one."""
    if not contrasts:
        raise InputError("The run compares no conditions", "Leave out the expression, or add a condition")

    def holds(words: str) -> bool:
        return bool(re.search(rf"(?<![^\W_]){re.escape(words)}(?![^\W_])", name, re.IGNORECASE))

    if found := [each for each in contrasts if holds(each)]:
        return max(found, key=len)
    for each in contrasts:
        if holds("_vs_".join(reversed(each.split("_vs_")))):
            raise InputError(
                f"{name} looks like the reverse of {each}, so its fold changes would have the wrong sign",
                f"Reverse the contrast or the table. If the table is right, give it as {each}=FILE",
            )
    if len(contrasts) == tables == 1:
        return contrasts[0]
    raise InputError(
        f"{name} does not say which contrast it is for",
        f"Give each table as CONTRAST=FILE, choosing among {', '.join(contrasts)}",
    )


def check_tracks(
    given: Annotations, kept: Chromsizes, size: int, notes: list[str], problems: Problems
) -> pd.DataFrame | None:
    """Reads the genome and the signals, and returns the signal that tells A from B."""
    other, signals = Orientation(), {}
    if given.fasta or given.signal:
        with problems.noting("--fasta"):
            genes = None if problems.messages else given.intervals.get("genes")
            other = orienting_track(None, given.fasta, genes, kept, size)
    for name, file in given.signal.items() if kept else ():
        with problems.noting("--signal"):
            signals[name] = read_signal(file, kept, size)
    if reserved := {*given.signal, *given.peaks} & {*PLACE}:
        problems.add("", f"A track cannot be named {reserved.pop()}", "Name it, as in CTCF=ctcf.bw")
    chosen, found = _orienting_signal(signals, other)
    notes += found if chosen else [*found, *other.notes]
    return signals[chosen].dropna() if chosen else None


def _orienting_signal(
    signals: Mapping[str, pd.DataFrame], other: Orientation
) -> tuple[str | None, list[str]]:
    """The first of the binned signals that does not run against the `other` track, and notes.

    A mark of silent chromatin would otherwise swap A and B.
    """
    notes: list[str] = []
    for name, bins in signals.items():
        own = bins["value"][bins["chrom"].isin(list(other.values))].to_numpy()
        both = pd.DataFrame({"signal": own, "other": np.concatenate([[], *other.values.values()])})
        if not both.corr("spearman").iloc[0, 1] < 0:
            return name, [*notes, f"Compartment A is taken to be where the signal {name} is high."]
        rich = "genes" if other.source == "genes" else "GC"
        notes.append(
            f"The signal {name} is low where the genome is rich in {rich}, so it does not tell A from B."
        )
    return None, notes

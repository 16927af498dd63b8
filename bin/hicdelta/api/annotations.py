"""The part of `check` that reads all files but the maps, and settles what each is used for."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from hicdelta.api.genes import as_genes, expression_of, require_genes
from hicdelta.api.intervals import PLACE, TableSource, described
from hicdelta.api.loop_lists import as_loops, as_motifs
from hicdelta.api.orientation import Orientation, orienting_track
from hicdelta.compartments.tracks import opposition
from hicdelta.contacts.genome import Chromsizes, canonical
from hicdelta.errors import InputError
from hicdelta.io.intervals import read_intervals, read_tads
from hicdelta.io.maps.shared import listed
from hicdelta.io.signal import read_signal
from hicdelta.loops import ANCHORS
from hicdelta.planning.problems import Problems


@dataclass(frozen=True)
class Annotations:
    """A run's files other than maps."""

    intervals: Mapping[str, Path]  # tads, loops, ctcf, genes and svs
    fasta: Path | None
    peaks: Mapping[str, Path]  # these three by name
    signal: Mapping[str, Path]
    expression: Mapping[str, Path]


def check_intervals(kind: str, path: Path, genome: Chromsizes, kept: Chromsizes) -> list[str]:
    """Refuses a list that misses the maps, and returns notes. `kind` is its option, such as tads."""
    if kind == "loops":
        table = as_loops(path, genome)[ANCHORS[:3]].set_axis(PLACE, axis=1)
    else:
        table = {"tads": read_tads, "ctcf": as_motifs}.get(kind, read_intervals)(path, genome)
    if table.empty:
        return [f"The file given with --{kind} lists nothing."]
    lengths = table["chrom"].map(genome)
    if genome and lengths.isna().all() and kind != "svs":  # SVs are few, and may well lie elsewhere
        raise InputError(
            f"{path} has nothing on the maps' chromosomes: it has {listed(table['chrom'].unique())}, "
            f"and they have {listed(genome)}",
            "Give a file for the maps' genome, or a table of the chromosomes' other names with --aliases",
        )
    if kept and kind in ("tads", "loops", "genes") and not table["chrom"].isin(list(kept)).any():
        raise InputError(
            f"{path} has nothing on {listed(kept)}, only on {listed(table['chrom'].unique())}",
            "Choose other --chromosomes, or leave the file out",
        )
    if past := int((table["start"] >= lengths).sum()):
        return [
            f"{past:,} of the {len(table):,} intervals given with --{kind} lie past a chromosome's end. "
            "Check that they are for the maps' assembly."
        ]
    return []


def check_expression(
    tables: Mapping[str, TableSource], genes: TableSource | None, contrasts: Sequence[str], kept: Chromsizes
) -> tuple[dict[str, int], list[str]]:
    """From each contrast that has a table to that table's index, and notes on how many genes each names."""
    placed = as_genes(require_genes(genes)).rename(columns={"name": "gene"})
    placed = placed[placed["chrom"].map(canonical).isin(list(map(canonical, kept)))]
    chosen: dict[str, int] = {}
    notes = []
    for index, (name, source) in enumerate(tables.items()):
        contrast = _contrast_named(name, contrasts, len(tables))
        if chosen.setdefault(contrast, index) != index:
            raise InputError(f"Two tables are for {contrast}", "Give one for each contrast")
        known = expression_of(placed, source)["log2_fold_change"].count()
        notes.append(
            f"{Path(described(source)).name} gives {known:,} of {len(placed):,} genes a fold change, "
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
    """The first of the binned signals that rises with the `other` track, if there is one; and notes.

    A mark of silent chromatin would otherwise swap A and B, and one that says nothing would assign neither.
    """
    notes: list[str] = []
    for name, bins in signals.items():
        upside_down = {chrom: -own.to_numpy() for chrom, own in bins.groupby("chrom")["value"]}
        if not other.values or opposition(upside_down, other.values):
            return name, [*notes, f"Compartment A is taken to be where the signal {name} is high."]
        rich = "genes" if other.source == "genes" else "GC"
        notes.append(
            f"The signal {name} is not clearly higher where the genome is rich in {rich}, "
            "so it does not tell A from B."
        )
    return None, notes

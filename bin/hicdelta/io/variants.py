"""Structural variants from VCF, as versions 4.1 to 4.4 and the usual callers write them."""

import re
from collections.abc import Iterator
from pathlib import Path

from hicdelta.io.gtf import Interval, Lines, attribute, required_position, tab_fields

SYMBOLIC = re.compile(r"<(DEL|DUP|INV|INS|CNV|TRA|BND)\b")
MATE = re.compile(r"[\[\]](.+):(\d+)[\[\]]")  # as in N[chr2:321682[
SINGLE_BREAKEND = re.compile(r"\.[ACGTN]+|[ACGTN]+\.", re.I)
BASES = re.compile(r"[ACGTN]+", re.I)
SHORTEST_VARIANT = 50  # bp; by convention, anything shorter is an indel


def vcf_variants(path: Path, lines: Lines) -> Iterator[Interval]:
    """Each variant that passed the filters, once. POS is the base before it, and so its 0-based start.

    Two joined breakends give the span between them or, on two chromosomes, a point on each.
    """
    junctions: set[frozenset[tuple[str, int]]] = set()
    for number, line in lines:
        chrom, pos, _, ref, alt, _, filters, info = tab_fields(path, number, line, 8, "VCF")[:8]
        alt = alt.strip('"').split(",")[0]
        kind = attribute(info, "SVTYPE") or _kind_of(ref, alt)
        if not kind or filters.strip().upper() not in ("PASS", ".", ""):
            continue
        start = required_position(path, number, pos)
        other, far_end = _far_end(chrom, start, kind, ref, alt, info)
        end = required_position(path, number, far_end)
        if MATE.search(alt) or other != chrom:
            junction = frozenset([(chrom, start), (other, end)])
            if junction in junctions:  # its mate came first
                continue
            junctions.add(junction)
            if other == chrom:
                start, end = sorted((start, end))
        if other == chrom:
            yield number, chrom, start, max(end, start + 1), kind
        else:
            yield number, chrom, start, start + 1, kind
            yield number, other, end, end + 1, kind


def _kind_of(ref: str, alt: str) -> str | None:
    if symbolic := SYMBOLIC.match(alt):
        return symbolic[1]
    if MATE.search(alt) or SINGLE_BREAKEND.fullmatch(alt):
        return "BND"
    if BASES.fullmatch(alt) and abs(len(alt) - len(ref)) >= SHORTEST_VARIANT:
        return "INS" if len(alt) > len(ref) else "DEL"
    return None


def _far_end(chrom: str, start: int, kind: str, ref: str, alt: str, info: str) -> tuple[str, str]:
    """The chromosome and the position, as written."""
    if mate := MATE.search(alt):
        return mate[1], mate[2]
    if end := attribute(info, "POS2", "END"):
        return attribute(info, "CHR2") or chrom, end
    length = (attribute(info, "SVLEN") or "").split(",")[0].lstrip("-")
    if length.isdecimal() and not kind.startswith(("INS", "BND", "TRA")):
        return chrom, str(start + int(length))
    return chrom, str(start + len(ref) - 1)

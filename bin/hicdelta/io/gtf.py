"""Genes from GTF and GFF3, which count from 1."""

import re
from collections.abc import Iterable
from pathlib import Path

from hicdelta.errors import InputError, excerpt
from hicdelta.io.text import position

Interval = tuple[int, str, int, int, str | None]  # line number, chrom, start, end, name
Lines = Iterable[tuple[int, str]]

GTF_ROW = re.compile(r"[^\t]+\t[^\t]*\t[A-Za-z_35][^\t]*[A-Za-z]\t\d+\t\d+\t[^\t]*\t[-+.?]\t[012.]\t")
# As protein_coding_gene and ncRNA_gene. A plant's transposons lie where its genes do not.
GENE_FEATURE = re.compile(r"(?!transpos)\w*gene", re.I)


def gtf_genes(path: Path, lines: Lines) -> list[Interval]:
    """The rows of any type of gene or, without any, the span of each gene's overlapping transcripts."""
    genes: list[Interval] = []
    transcripts: dict[tuple[str, str, str | None], tuple[int, int, int]] = {}
    for number, line in lines:
        if line.startswith(">"):  # GFF3 may end in sequences
            break
        fields = tab_fields(path, number, line, 9, "GTF")
        is_gene = bool(GENE_FEATURE.fullmatch(fields[2].strip()))
        if genes and not is_gene:
            continue
        start, end = (
            required_position(path, number, fields[3]) - 1,
            required_position(path, number, fields[4]),
        )
        name = attribute(fields[8], "gene_name", "Name", "gene", "gene_id", "ID")
        if is_gene:
            genes.append((number, fields[0], start, end, name))
        elif name:
            key = (fields[0], name, attribute(fields[8], "transcript_id"))
            first, stop, _ = transcripts.get(key, (start, end, number))
            transcripts[key] = (min(first, start), max(stop, end), number)
    if genes:
        return genes
    spans = sorted((chrom, name, *span) for (chrom, name, _), span in transcripts.items())
    for chrom, name, start, end, number in spans:
        if genes and (genes[-1][1], genes[-1][4]) == (chrom, name) and start < genes[-1][3]:
            genes[-1] = (*genes[-1][:3], max(end, genes[-1][3]), name)
        else:
            genes.append((number, chrom, start, end, name))
    return sorted(genes)


def tab_fields(path: Path, number: int, line: str, count: int, kind: str) -> list[str]:
    fields = line.split("\t", count)
    if len(fields) < count:
        raise InputError(
            f"{path}, row {number}: {kind} needs {count} columns with tabs between, not {len(fields)}",
            "Check that the file is whole",
        )
    return fields


def required_position(path: Path, number: int, cell: str) -> int:
    value = position(cell.strip())
    if value is None:
        raise InputError(f"{path}, row {number}: '{excerpt(cell)}' is not a position", "Write a whole number")
    return value


def attribute(attributes: str, *keys: str) -> str | None:
    """The value of the first of `keys` that is there. A spreadsheet doubles the quotes."""
    found = (re.search(rf'(?:^|;)[ "]*{key}[ =]"*([^";\n]+)', attributes) for key in keys)
    return next((match[1].strip() for match in found if match), None)

"""Genes with their strand and stable id, from GTF, GFF or BED."""

import re
from pathlib import Path

import pandas as pd

from hicdelta.io.intervals import cells_under, intervals_by_row
from hicdelta.io.text import numbered_lines

STRAND = re.compile(r"""[\t,;| ]["']*([+-])"?(?=[\t,;| \n]|$)""")
SIGNS = {"+": "+", "-": "-", "1": "+", "-1": "-"}  # BioMart writes numbers
# The attribute of GTF and GFF, or Ensembl's id in any column.
GENE_ID = re.compile(r'\bgene_id[ =]"*([^";\s]+)|\b(ENS[A-Z]*G\d{11})|\bID=(?:gene[:-])?([^";\s]+)')


def read_genes(path: Path) -> pd.DataFrame:
    """Columns chrom, start, end, name, strand (+ or -) and gene_id. The last three may be NA."""
    genes = intervals_by_row(path, None)
    wanted = set(genes.index)
    strands, ids = {}, {}
    for number, line in numbered_lines(path):
        if number in wanted:
            if strand := STRAND.search(line):
                strands[number] = strand[1]
            if gene_id := GENE_ID.search(line):
                ids[number] = gene_id[1] or gene_id[2] or gene_id[3]
    if column := cells_under("strand", path):
        strands = {number: SIGNS[cell] for number, cell in column.items() if cell in SIGNS}
    genes["strand"] = pd.Series(strands, dtype="str").reindex(genes.index)
    genes["gene_id"] = pd.Series(ids, dtype="str").reindex(genes.index)
    return genes.reset_index(drop=True)

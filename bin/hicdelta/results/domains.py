"""The TADs, boundaries and insulation of one map."""

from hicdelta.results.table import CHROM, PLACE, Column, Table

TADS = Table(
    "domains/{group}.tads.bed",
    "The TADs of one map, a parent before its children",
    [
        *PLACE,
        Column("name", str, "The TAD's place, as chrom:start-end"),
        Column("level", int, "1 is outermost, and 2 lies directly inside it"),
    ],
    header=False,
)
BOUNDARIES = Table(
    "domains/{group}.boundaries.tsv",
    "The boundaries of one map",
    [
        CHROM,
        Column("start", int, "The start of the bin before the boundary"),
        Column("end", int, "The end of the bin after it"),
        Column("position", int, "The boundary, between those two bins"),
        Column(
            "strength", float, "log2 of the contacts that cross the places around over those that cross it"
        ),
        Column("z", float, "The strength over its noise"),
        Column("level", int, "That of the outermost TAD that ends here. NA if none does"),
    ],
)
INSULATION = Table(
    "domains/{group}.insulation.bedGraph",
    "The insulation score of one map",
    [*PLACE, Column("value", float, "log2 of the bin's insulation score over the chromosome's median")],
    header=False,
)

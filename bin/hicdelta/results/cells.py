"""Single cells: their quality, their pools, and how they vary."""

from hicdelta.results.table import PLACE, REASON, Column, Table

CELLS = Table(
    "cells/cells.tsv",
    "The quality of each cell, and the pool that it joined",
    [
        Column("cell", str, "Its name"),
        Column("cell_type", str, "Its type"),
        Column("donor", str, "As in the table of cells", optional=True),
        Column("batch", str, "As in the table of cells", optional=True),
        Column("contacts", int, "All its contacts"),
        Column("cis_contacts", int, "Those within a chromosome"),
        Column("near_share", float, "Of the cis contacts between two bins, those under 2 Mb"),
        Column("mitotic_share", float, "Those of 2 to 12 Mb"),
        Column("covered_share", float, "Of the bins, those with a contact"),
        Column("cis_share", float, "`cis_contacts` over `contacts`"),
        Column("pool", str, "The sample that it joined"),
        Column("kept", bool, "Whether it passed the filters"),
        Column("reason", str, "Why it was left out"),
    ],
)
POOLS = Table(
    "cells/samples.tsv",
    "The pools, as a sample sheet",
    [
        Column("sample", str, "The pool"),
        Column("condition", str, "Its cell type"),
        Column("matrix", str, "Its map"),
        Column("cells", int, "How many it holds"),
        Column("donor", str, "Their donor, if there are several", optional=True),
        Column("batch", str, "What tests block on: the donor, or else the batch", optional=True),
    ],
)
VARIABILITY = Table(
    "cells/{group}.variability.tsv",
    "How far the cells of one type depart from their population in each TAD",
    [
        *PLACE,
        Column("cells", int, "Those that took part"),
        Column(
            "score",
            float,
            "The variance between cells of a patch's contacts, relative to the population's. "
            "With `--method diffdomain`, 1 less the mean p-value",
        ),
        Column("error", float, "Its standard error", optional=True),
        Column("relative", float, "The score less the median for TADs of that length", optional=True),
        Column("class", str, "`high`, `median` or `low`"),
        Column(
            "reliability",
            float,
            "For the whole table, from 0 to 1: how well two halves of the cells agree on the TADs' order",
            optional=True,
        ),
        REASON,
    ],
)
CELL_TO_CELL = Table(
    "cells/{contrast}/cell_to_cell.tsv",
    "How far two imputed cells differ in each TAD",
    [
        *PLACE,
        Column(
            "distance_between",
            float,
            "The mean squared difference of √(observed / expected) between two cells of different types",
        ),
        Column("distance_random", float, "The same between any two"),
        Column(
            "pvalue",
            float,
            "From 5,000 shuffles of the types within donors. It describes these cells, and does not replace "
            "the test of pools",
        ),
        Column("padj", float, "Adjusted over the TADs, by Benjamini and Hochberg's method"),
        Column("reorganised_between", float, "The share of pairs of two types in which DiffDomain calls it"),
        Column("reorganised_random", float, "The same for pairs of any two cells"),
        Column(
            "reorganised_scattered",
            float,
            "The paper's random scenario: each pair's calls dealt to TADs at random",
        ),
        REASON,
    ],
)
CELL_PAIRS = Table(
    "cells/{contrast}/cell_pairs.tsv",
    "The pairs of cells that DiffDomain tested",
    [
        Column("cell1", str, "One cell"),
        Column("cell2", str, "The other"),
        Column("pairing", str, "`between` the types, or `random`"),
        Column("tested", int, "How many TADs could be tested"),
        Column("reorganised", float, "The share of those that were called"),
    ],
)

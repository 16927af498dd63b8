"""Single cells in two dimensions."""

from hicdelta.results.table import REASON, Column, Table

EMBEDDING = Table(
    "cells/embedding.tsv",
    "Each cell's place by its contacts alone, and whether its neighbours share its labels",
    [
        Column("cell", str, "The cell's name"),
        Column("cell_type", str, "As given"),
        Column("donor", str, "As given, or NA"),
        Column("batch", str, "As given, or NA"),
        Column("contacts", int, "Those that placed it: between bins 1 to 10 apart"),
        Column("x", float, "Its place by t-SNE. Near cells are alike, and the axes mean nothing"),
        Column("y", float, "The same"),
        Column("same_type", float, "The share of its 10 nearest neighbours in the plane that have its type"),
        Column("same_type_by_chance", float, "That share if the types were shuffled"),
        Column("same_donor", float, "The share that have its donor"),
        Column("same_donor_by_chance", float, "That share if the donors were shuffled"),
        REASON,
    ],
)

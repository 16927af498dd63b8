"""What a run was given."""

from hicdelta.results.table import Column, Table

CHECKSUMS = Table(
    "pipeline_info/checksums.tsv",
    "Each input file",
    [
        Column("file", str, "Its path or address"),
        Column("bytes", int, "Its size"),
        Column("sha256", str, "The SHA-256 of its content"),
    ],
)
SAMPLES = Table(
    "pipeline_info/samples.tsv",
    "The checked sample sheet",
    [
        Column("id", str, "The sample's name in files and tables"),
        Column("sample", str, "Its name in the sheet"),
        Column("condition", str, "Its condition, as the sheet names it"),
        Column("matrix", str, "Its map"),
        Column("{column}", str, "Each further column of the sheet"),
        Column("group_id", str, "The condition's name in files and tables"),
        Column("contacts", int, "All contacts of its map"),
        Column("holds_counts", bool, "Whether the map holds raw counts"),
    ],
)

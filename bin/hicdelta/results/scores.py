"""Each feature's score in each sample, and what was measured of each library on the way."""

from hicdelta.results.loops import ANCHORS
from hicdelta.results.table import PLACE, REASON, SAMPLE, Column, Table


def score_table(kind: str, score: str, place: list[Column]) -> Table:
    """Its rows are those of the kind's table in every contrast, in the same order."""
    columns = [
        Column("{sample}", float, score),
        Column("{sample}.variance", float, "The score's variance from counting alone"),
        Column("{group}.mean", float, "The mean of the condition's scores"),
    ]
    return Table(f"scores/{kind}.tsv", f"The scores of the {kind} in each sample", [*place, *columns, REASON])


TAD_SCORES = score_table("tads", "log2 of the contacts inside over those across its two ends", [*PLACE])
BOUNDARY_SCORES = score_table(
    "boundaries",
    "log2 of the contacts on its two sides over those across it",
    [*PLACE, Column("position", int, "The boundary itself")],
)
COMPARTMENT_SCORES = score_table("compartments", "The bin's compartment score, with an SD of 1", [*PLACE])
LOOP_SCORES = score_table("loops", "log2 of the loop's dot over its surroundings", [*ANCHORS])
SCORES = {
    "tads": TAD_SCORES,
    "boundaries": BOUNDARY_SCORES,
    "loops": LOOP_SCORES,
    "compartments": COMPARTMENT_SCORES,
}

COPY_NUMBER = Table(
    "replicates/copy_number.tsv",
    "Each library's relative copy number, on the stretches between the steps of any library",
    [
        SAMPLE,
        *PLACE,
        Column("log2_ratio", float, "Its near contacts there over the median sample's. 0 is its usual level"),
        REASON,
    ],
)
BACKGROUND = Table(
    "replicates/background.tsv",
    "Each library's random ligation",
    [
        SAMPLE,
        Column("background", float, "The most that it can be, as a share of the contacts between bins"),
        Column(
            "excess",
            float,
            "The share that must go to leave it as clean as the cleanest. Scores are corrected for this",
        ),
        REASON,
    ],
)

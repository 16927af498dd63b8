"""The compartments of each map, and the analyses of the SeqMM paper."""

from hicdelta.results.table import CHROM, PLACE, REASON, SAMPLE, Column, Table

_SCORE = "The eigenvector times the root of its eigenvalue; positive in A"

COMPARTMENTS = Table(
    "domains/compartments.tsv",
    "The compartment of each bin in each map",
    [
        SAMPLE,
        *PLACE,
        Column("score", float, _SCORE),
        Column("compartment", str, "`A`, `B`, or `unassigned` where nothing tells which sign is A"),
        REASON,
    ],
)
COMPARTMENT_TRACK = Table(
    "domains/{group}.compartments.bedGraph",
    "The compartment score of each bin that has one",
    [*PLACE, Column("value", float, _SCORE)],
    header=False,
)
COMPARTMENT_CHROMOSOMES = Table(
    "domains/compartment_chromosomes.tsv",
    "How each chromosome's scores were chosen and oriented",
    [
        SAMPLE,
        CHROM,
        Column("component", str, "The eigenvector that was used: `1`, `2`, `3` or `mixed`"),
        Column("track_correlation", float, "Spearman's correlation with the track, GC content or genes"),
        Column("oriented", bool, "Whether positive scores are known to be A"),
        Column("reason", str, "Why there are no scores, or why they are not oriented"),
    ],
)
SADDLE = Table(
    "domains/saddle.tsv",
    "Saddle plots: contacts between 20 groups of bins, from the lowest score (B) to the highest (A)",
    [
        SAMPLE,
        Column("row", int, "One group, from 1"),
        Column("column", int, "The other"),
        Column("observed_over_expected", float, "The mean between their bins"),
    ],
)
COMPARTMENT_STRENGTH = Table(
    "domains/compartment_strength.tsv",
    "How strongly A and B separate",
    [
        SAMPLE,
        Column("strength", float, "(aa + bb) / (2 ab), which is 1 without compartments"),
        Column("aa", float, "Mean observed over expected within the fifth of bins with the highest scores"),
        Column("bb", float, "The same within the lowest fifth"),
        Column("ab", float, "The same between the two"),
        Column("oriented", bool, "Whether the highest scores are known to be A"),
        REASON,
    ],
)

_BAND = Column("band", int, "N_b, in bins or atoms")
_METHOD = Column("method", str, "`seqmm` for Type-2, or `chen` for Chen's splitting")

SEQMM_POINTS = Table(
    "points.tsv",
    "From `seqmm`: each bin or atom",
    [
        *PLACE,
        Column("type1_full", float, "The first principal component of the whole map"),
        Column("type1", float, "The same without the band"),
        Column("cluster", int, "Its cluster in Type-2"),
        Column("domain", int, "Its run of one cluster"),
        Column("chen_domain", int, "Its domain in Chen's splitting"),
        Column("summation", float, "The summation function at its start"),
        Column("minimum", bool, "Whether that is a local minimum"),
        REASON,
        Column("cluster_full", int, "Of a structure: its cluster by all weights", optional=True),
        Column(
            "cluster_off_band", int, "Of a structure: its cluster by those outside the band", optional=True
        ),
    ],
)
SEQMM_TYPE1_SWEEP = Table(
    "type1_sweep.tsv",
    "From `seqmm`: Type-1 at each band width",
    [
        CHROM,
        _BAND,
        Column("correlation", float, "Of the component without the band with the whole map's"),
        Column("correlation_zeroed", float, "The same with the band set to 0, as the paper writes"),
    ],
)
SEQMM_TYPE2_SWEEP = Table(
    "type2_sweep.tsv",
    "From `seqmm`: Type-2 and Chen's splitting at each band width",
    [
        CHROM,
        _METHOD,
        _BAND,
        Column("boundaries", int, "How many it finds"),
        Column("shared_with_widest", float, "The share within a bin of one of the widest band's"),
        Column("at_minima", float, "The share within a bin of a minimum of the summation function"),
    ],
)
SEQMM_TYPE2_BOUNDARIES = Table(
    "type2_boundaries.tsv",
    "From `seqmm`: the boundaries behind type2_sweep.tsv",
    [CHROM, _METHOD, _BAND, Column("position", int, "The boundary, in bp or atoms")],
)

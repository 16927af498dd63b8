"""3D models, their checks, and stationary distributions."""

from dataclasses import replace

from hicdelta.results.replicates import PAIR
from hicdelta.results.table import CHROM, PLACE, REASON, SAMPLE, Column, Table

_CONDITION = Column("condition", str, "The model's name")
_NORMALISATIONS = {"o": "O", "o_minus_e": "O − E", "o_over_e": "O / E"}

COORDINATES = Table(
    "structure/{group}.coordinates.tsv",
    "The place of each bin in 3D. The unit is the step: the median distance between neighbouring bins",
    [
        _CONDITION,
        *PLACE,
        *(Column(axis, float, "In steps") for axis in "xyz"),
        Column("uncertainty", float, "The standard error of that place, in steps", optional=True),
    ],
)
MODEL_SCORES = Table(
    "structure/{group}.scores.tsv",
    "How far to trust the model of each chromosome",
    [
        _CONDITION,
        CHROM,
        Column("bins", int, "Those that were placed"),
        Column("method", str, "`poisson`, `mds`, `nmds` or `hsa`"),
        Column("exponent", float, "Contacts fall as distance to this power"),
        Column(
            "heldout_score",
            float,
            "A model of half the reads predicts the other half. This is the share of the Poisson deviance "
            "left by distance decay that it removes, as a mean over `--resamples` random halves. At 0 or "
            "below, the model adds nothing to genomic separation",
        ),
        Column("heldout_sd", float, "Its standard deviation between the halves"),
        Column("heldout_error", float, "The RMS relative error of those predictions, beyond counting noise"),
        Column("uncertainty", float, "The RMS standard error of a bin's place, in radii of gyration"),
        Column("replicate_score", float, "As `heldout_score`, for a model of one replicate on the others"),
        Column("replicate_correlation", float, "Of all distances, between the replicates' own models"),
        Column(
            "replicate_rmsd",
            float,
            "Between those models once superposed, in radii of gyration. Mirror images count as alike",
        ),
        Column("contacts", float, "Those between two placed bins"),
        Column("file", str, "The model as mmCIF"),
        REASON,
    ],
)
CHANGED_MODELS = Table(
    "differential/{contrast}/models.tsv",
    "The most changed TADs in 3D",
    [
        *PLACE,
        Column("effect", float, "That of the TAD's test"),
        Column("bins", int, "Those that were placed, in the TAD and its flanks"),
        Column("rmsd", float, "The difference between the two models, in radii of gyration"),
        Column("noise_rmsd", float, "What their uncertainties alone would give"),
        Column(
            "size_ratio",
            float,
            "The TAD's radius of gyration, target over reference, once the whole windows have one size. "
            "Above 1, it loosened",
        ),
        Column("reference_score", float, "The held-out score of the reference's model"),
        Column("target_score", float, "That of the target's"),
        Column("tad_residues", str, "The TAD without its flanks, as residues of the mmCIF file"),
        Column("file", str, "That file: chain A is the reference, and B the target"),
        REASON,
    ],
)
CHANGED_COORDINATES = replace(
    COORDINATES,
    path="differential/{contrast}/models/{tad}.tsv",
    holds="One of the most changed TADs, as the models `reference` and `target`",
)

STATIONARY = Table(
    "replicates/stationary.tsv",
    "The stationary distribution (StatDn) of a random walk on each sample's map",
    [
        SAMPLE,
        *PLACE,
        *(Column(f"statdn_{key}", float, f"Under {name}") for key, name in _NORMALISATIONS.items()),
        *(
            Column(f"hir_{key}", int, f"Its class under {name}, from 1 to 5 (highly interacting)")
            for key, name in _NORMALISATIONS.items()
        ),
        Column("part", int, "The connected part of the map that the bin lies in"),
    ],
)
STATIONARY_CORRELATION = Table(
    "replicates/stationary_correlation.tsv",
    "The correlation of the stationary distributions between samples",
    [
        *PAIR,
        CHROM,
        Column("scc", float, "The maps' stratum-adjusted correlation at the same bin size"),
        *(
            Column(f"statdn_{key}", float, f"Pearson's, under {name}")
            for key, name in _NORMALISATIONS.items()
        ),
        REASON,
    ],
)
GROUP_STATIONARY = replace(STATIONARY, path="structure/stationary.tsv", holds="StatDn for each condition")
GROUP_STATIONARY_CORRELATION = replace(
    STATIONARY_CORRELATION,
    path="structure/stationary_correlation.tsv",
    holds="StatDn's correlation between conditions",
)

ASSESSMENT = Table(
    "assessment.tsv",
    "From `assess`: each measure of each model",
    [
        _CONDITION,
        CHROM,
        Column("against", str, "`map`, `imaging`, or `model` and the other's name"),
        Column("measure", str, "What was measured"),
        Column("value", float, "Its value"),
        REASON,
    ],
)
NEIGHBOURS = Table(
    "neighbours.tsv",
    "From `assess`: each bin's StatDn against the distance to its neighbours in the model",
    [
        _CONDITION,
        *PLACE,
        Column("normalisation", str, "`o`, `o_minus_e` or `o_over_e`"),
        Column("k", int, "Which neighbour: the 5th, 15th or 25th"),
        Column("statdn", float, "The bin's stationary probability"),
        Column("distance", float, "To that neighbour, in steps"),
        Column("smooth", float, "The lowess curve of distance on StatDn"),
    ],
)
IMAGING = Table(
    "imaging.tsv",
    "From `assess`: each pair of imaged probes",
    [
        _CONDITION,
        CHROM,
        Column("position1", int, "The middle of one probe"),
        Column("position2", int, "That of the other"),
        Column("measured", float, "Their median distance, in the input's unit"),
        Column("model", float, "Their distance in the model, in steps"),
    ],
)

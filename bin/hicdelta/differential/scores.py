"""Features × libraries: the one form in which every kind of feature reaches the model."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from hicdelta.arrays import Bools, Floats, Ints

NOT_ANALYSED = "chromosome not analysed"
NO_COUNTS = "a map holds no raw counts"
POSITIONS = ["start", "end", "position", "start1", "end1", "start2", "end2"]


@dataclass(frozen=True)
class Scores:
    """Row k of each array belongs to row k of `features`. Columns are libraries, and NaN is unknown."""

    features: pd.DataFrame  # with chrom or chrom1. A feature with several scores has a row for each `part`
    values: Floats
    variances: Floats  # from counting
    fillers: "Scores | None" = None  # places that are no features, but help to measure how libraries vary

    def rows(self, chosen: Bools | Ints | pd.Series) -> "Scores":
        """Only the chosen rows, by flags or by positions. The fillers stay."""
        rows = np.arange(len(self.features))[np.asarray(chosen) if len(chosen) else slice(0)]
        features = self.features.iloc[rows].reset_index(drop=True)
        return Scores(features, self.values[rows], self.variances[rows], self.fillers)

    def part(self, name: str) -> "Scores":
        """Only the rows of one `part`, such as the TADs' strengths."""
        fillers = self.fillers and self.fillers.part(name)
        return replace(self.rows(self.features["part"] == name), fillers=fillers)

    def libraries(self, chosen: Sequence[int]) -> "Scores":
        """Only the libraries at these positions, in this order."""
        fillers = self.fillers and self.fillers.libraries(chosen)
        return Scores(self.features, self.values[:, list(chosen)], self.variances[:, list(chosen)], fillers)

    def to_frame(self) -> pd.DataFrame:
        """One table, with columns value.0, variance.0 and so on. Fillers come last, and have no start."""
        numbers = {"value": self.values, "variance": self.variances}
        columns = [pd.DataFrame(array).add_prefix(f"{name}.") for name, array in numbers.items()]
        table = pd.concat([self.features, *columns], axis=1)
        return pd.concat([table, self.fillers.to_frame()], ignore_index=True) if self.fillers else table

    @classmethod
    def from_frame(cls, table: pd.DataFrame) -> "Scores":
        """The inverse of `to_frame`."""
        values, variances = (table.filter(regex=rf"^{name}\.\d+$") for name in ("value", "variance"))
        features = table.drop(columns=[*values, *variances]).reset_index(drop=True)
        precision = np.result_type(np.float16, *values.select_dtypes("number").dtypes)
        whole = cls(features, values.to_numpy(precision), variances.to_numpy(precision))
        is_filler = features.filter(POSITIONS).isna().any(axis=1)
        if not is_filler.any():
            return whole
        own, fillers = whole.rows(~is_filler), whole.rows(is_filler)
        types = dict.fromkeys(features.columns.intersection(POSITIONS), "int64")
        fillers = replace(fillers, features=fillers.features.filter(["chrom", "chrom1", "part"]))
        return replace(own, features=own.features.astype(types).infer_objects(), fillers=fillers)


@dataclass(frozen=True)
class Scored:
    """All that is measured in the libraries, on some chromosomes or on all."""

    scores: Mapping[str, Scores] = field(default_factory=dict)  # of the features, by the id of their kind
    measures: Mapping[str, Scores] = field(default_factory=dict)  # of whole libraries, such as their decay
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)  # all else, such as a pile-up's sums

    def libraries(self, chosen: Sequence[int]) -> "Scored":
        """The tables stay whole."""
        scores, measures = (
            {name: each.libraries(chosen) for name, each in group.items()}
            for group in (self.scores, self.measures)
        )
        return Scored(scores, measures, self.tables)


def with_fillers(features: pd.DataFrame, values: Floats, variances: Floats) -> Scores:
    """One chromosome's scores, where the arrays have further rows after the features' for the fillers."""
    features, count = features.reset_index(drop=True), len(features)
    like = features.filter(["chrom", "chrom1", "part"]).iloc[np.arange(len(values) - count) % max(count, 1)]
    fillers = Scores(like.reset_index(drop=True), values[count:], variances[count:]) if len(like) else None
    return Scores(features, values[:count], variances[:count], fillers)


def unknown_scores(features: pd.DataFrame, libraries: int, reason: str) -> Scores:
    """NaN for each feature in each library, with the reason."""
    values = np.full((len(features), libraries), np.nan)
    return Scores(features.reset_index(drop=True).assign(reason=reason), values, values)


def stacked(parts: Sequence[Scores], chromosomes: Sequence[str] = ()) -> Scores:
    """All parts' rows, in the order of `chromosomes` and then of any others, however the work was shared."""
    fillers = [part.fillers for part in parts if part.fillers]
    whole = Scores(
        pd.concat([part.features for part in parts], ignore_index=True),
        np.vstack([part.values for part in parts]),
        np.vstack([part.variances for part in parts]),
        stacked(fillers, chromosomes) if fillers else None,
    )
    order = _by_chromosome(whole.features, chromosomes)
    return whole.rows(order) if (np.diff(order) < 0).any() else whole


def combined(parts: Sequence[Scored], chromosomes: Sequence[str]) -> Scored:
    """Joins what was measured on several chromosomes or shards, each thing in the genome's order."""
    scores, measures, tables = (
        _by_name(getattr(part, group) for part in parts) for group in ("scores", "measures", "tables")
    )
    frames = {name: pd.concat(each, ignore_index=True) for name, each in tables.items()}
    return Scored(
        {name: stacked(each, chromosomes) for name, each in scores.items()},
        {name: stacked(each, chromosomes) for name, each in measures.items()},
        {
            name: rows.iloc[_by_chromosome(rows, chromosomes)].reset_index(drop=True)
            for name, rows in frames.items()
        },
    )


def _by_name(groups: Iterable[Mapping]) -> dict[str, list]:
    found: dict[str, list] = {}
    for group in groups:
        for name, each in group.items():
            found.setdefault(name, []).append(each)
    return dict(sorted(found.items()))


def _by_chromosome(table: pd.DataFrame, chromosomes: Sequence[str]) -> Ints:
    """The order of the rows. Those of one chromosome, or of a table without any, stay as they are."""
    column = table.filter(["chrom1", "chrom"])
    if column.empty:
        return np.arange(len(table))
    codes, names = pd.factorize(column.iloc[:, 0])
    order = pd.Index(dict.fromkeys([*chromosomes, *sorted(map(str, names))]))
    return np.argsort(order.get_indexer(names.astype(str))[codes], kind="stable")


def known_mean(values: Floats) -> Floats:
    """The mean of each row's known values, and NaN if it has none."""
    count = np.isfinite(values).sum(axis=1)
    return np.nansum(values, axis=1) / np.where(count > 0, count, np.nan)

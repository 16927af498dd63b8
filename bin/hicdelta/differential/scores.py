"""Features × libraries: the one form in which every kind of feature reaches the model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hicdelta.arrays import Bools, Floats, Ints

NOT_ANALYSED = "chromosome not analysed"
NO_COUNTS = "a map holds no raw counts"


@dataclass(frozen=True)
class Scores:
    """Row k of each array belongs to row k of `features`. Columns are libraries, and NaN is unknown."""

    features: pd.DataFrame  # with chrom; a row without a start only helps to measure the libraries
    values: Floats
    variances: Floats  # from counting

    @property
    def is_feature(self) -> pd.Series:
        return is_feature(self.features)

    def rows(self, chosen: Bools | Ints | pd.Series) -> "Scores":
        rows = np.arange(len(self.features))[np.asarray(chosen) if len(chosen) else slice(0)]
        return Scores(
            self.features.iloc[rows].reset_index(drop=True), self.values[rows], self.variances[rows]
        )

    def libraries(self, chosen: Sequence[int]) -> "Scores":
        return Scores(self.features, self.values[:, list(chosen)], self.variances[:, list(chosen)])

    def to_frame(self) -> pd.DataFrame:
        """One table, with columns value.0, variance.0 and so on after the features'."""
        numbers = {"value": self.values, "variance": self.variances}
        columns = [pd.DataFrame(array).add_prefix(f"{name}.") for name, array in numbers.items()]
        return pd.concat([self.features, *columns], axis=1)

    @classmethod
    def from_frame(cls, table: pd.DataFrame) -> "Scores":
        values, variances = (table.filter(regex=rf"^{name}\.\d+$") for name in ("value", "variance"))
        features = table.drop(columns=[*values, *variances]).reset_index(drop=True)
        return cls(features, values.to_numpy(float), variances.to_numpy(float))


def is_feature(table: pd.DataFrame) -> pd.Series:
    """For each row, whether it has a place in the genome."""
    return table["start1" if "start1" in table else "start"].notna()


def unknown_scores(features: pd.DataFrame, libraries: int, reason: str) -> Scores:
    """NaN for each feature in each library, with the reason."""
    values = np.full((len(features), libraries), np.nan)
    return Scores(features.reset_index(drop=True).assign(reason=reason), values, values)


def stacked(parts: Sequence[Scores], chromosomes: Iterable[str]) -> Scores:
    """In the genome's order, with other chromosomes last. So no sum depends on how the work was shared."""
    whole = Scores(
        pd.concat([part.features for part in parts], ignore_index=True),
        np.vstack([part.values for part in parts]),
        np.vstack([part.variances for part in parts]),
    )
    names = whole.features["chrom1" if "chrom1" in whole.features else "chrom"].astype(str)
    order = dict.fromkeys([*chromosomes, *sorted(names.unique())])
    ranks = names.map({name: rank for rank, name in enumerate(order)})
    return whole.rows(np.argsort(ranks.to_numpy(int), kind="stable"))


def known_mean(values: Floats) -> Floats:
    """The mean of each row's known values, and NaN if it has none."""
    count = np.isfinite(values).sum(axis=1)
    return np.nansum(values, axis=1) / np.where(count > 0, count, np.nan)

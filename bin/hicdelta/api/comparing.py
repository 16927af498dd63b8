"""What the steps that compare conditions share."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress
from typing import Annotated

import numpy as np

from hicdelta.api.arguments import Chromosomes, Within, labels
from hicdelta.api.inputs import Inputs, Map, map_list, open_inputs
from hicdelta.api.intervals import TableSource
from hicdelta.contacts.matrix import Contacts
from hicdelta.differential.calls import Criteria
from hicdelta.errors import InputError
from hicdelta.features.job import merged
from hicdelta.features.kind import Trial
from hicdelta.io.maps import require_distinct
from hicdelta.stats.design import Design, condition_design

MinEffect = Annotated[float, Within(0)]
Variation = Annotated[float, Within(0)]
Blocks = Iterable[object] | None


@dataclass(frozen=True)
class Experiment:
    """Opened maps, with the condition and the block of each. Of two conditions, the reference is first."""

    inputs: Inputs
    conditions: list[str]
    blocks: list[str]
    design: Design

    @property
    def is_target(self) -> np.ndarray:
        return np.array(self.conditions) != self.conditions[0]

    def merged(self, chrom: str, size: int) -> list[Contacts]:
        """The reference and the target, each with its replicates summed."""
        sides = (~self.is_target, self.is_target)
        return [merged(list(compress(self.inputs.maps, side)), chrom, size) for side in sides]

    def trial(self, criteria: Criteria) -> Trial:
        return Trial.of_conditions(self.conditions, self.design, criteria)


def open_experiment(
    reference: Iterable[Map] | None,
    target: Iterable[Map] | None,
    block: Blocks,
    chromosomes: Chromosomes,
    shard: str = "1/1",
    maps: Iterable[Map] | None = None,
    condition: Iterable[object] | None = None,
    baits: TableSource | None = None,
) -> Experiment:
    """From a reference and a target, or from `maps` and the `condition` of each."""
    sources, conditions = with_conditions(
        map_list(reference), map_list(target), map_list(maps), labels(condition)
    )
    design = condition_design(conditions, labels(block))
    inputs = open_inputs(sources, chromosomes, shard, baits=baits)
    require_distinct(inputs.maps, conditions)
    return Experiment(inputs, conditions, labels(block), design)


def with_conditions(
    references: list, targets: list, others: list, conditions: list[str]
) -> tuple[list, list[str]]:
    """All samples and the condition of each, from either way of giving them."""
    if (references or targets) and conditions:
        raise InputError("--reference and --target do not go with --map and --condition", "Give one pair")
    if references and targets and not others:
        return references + targets, ["reference"] * len(references) + ["target"] * len(targets)
    if len(others) != len(conditions) or len(set(conditions)) < 2:
        raise InputError(
            "Two or more conditions are needed",
            "Give --reference and --target, or a --condition for each map",
        )
    if len({name.casefold() for name in conditions}) < len(set(conditions)):
        raise InputError("Some conditions differ only in upper and lower case", "Spell each the same way")
    return others, conditions

"""The one place that decides which chromosomes are analysed, and how long they are."""

from collections.abc import Collection, Sequence

import numpy as np

from hicdelta.contacts.genome import Chromsizes, canonical, spelled_as
from hicdelta.contacts.resolution import finest_common, have_usable_multiple, in_units
from hicdelta.contacts.sequences import MAX_KARYOTYPE, NUMBERED, minor_sequences
from hicdelta.errors import InputError
from hicdelta.io.maps.base import ONE_NAMING, ContactMap

ONE_SEX_ONLY = ("y", "w")
# Misplaced reads give an absent chrY under 1% of an autosome's contacts per base; a real one has about 10%.
ABSENT_BELOW = 0.03


def shared_chromsizes(maps: Sequence[ContactMap], chromosomes: str | None = None) -> dict[str, int]:
    """The chromosomes to analyse, in the first map's order and spelling.

    Those named in `chromosomes`, with commas between, are kept even if they are minor.
    """
    return choose_chromosomes(maps, chromosomes)[0]


def choose_chromosomes(
    maps: Sequence[ContactMap], chromosomes: str | None = None
) -> tuple[dict[str, int], list[str]]:
    """As `shared_chromsizes`, with notes on what was left out."""
    asked = {canonical(name) for name in (chromosomes or "").split(",")}
    spellings = [_spellings(each) for each in maps]
    everything: dict[str, str] = {}
    sizes: dict[str, int] = {}
    for each, spelling in zip(maps, spellings, strict=True):
        for key, own in spelling.items():
            name = everything.setdefault(key, own)
            sizes[name] = max(sizes.get(name, 0), each.chromsizes[own])

    is_chosen = all(each.prepared for each in maps)
    minor = set() if is_chosen else minor_sequences(sizes, max(min(each.resolutions) for each in maps))
    minor -= {everything[key] for key in asked & everything.keys()}
    major = [name for name in sizes if name not in minor]
    shared = [name for name in major if all(canonical(name) in spelling for spelling in spellings)]
    if not shared:
        raise nothing_shared(maps)
    kept = {name: agreed_length(name, maps) for name in shared}
    if not is_chosen and len(kept) > 1:
        for name in _of_one_sex(maps, kept):
            if (
                canonical(name) not in asked
                and len(kept) > 1
                and any(_lacks(each, name, kept) for each in maps)
            ):
                del kept[name]

    notes = []
    if minor:
        notes.append(f"Left out as organelles or scaffolds: {listed([n for n in sizes if n in minor])}.")
    if lacking := [name for name in major if name not in kept]:
        notes.append(f"Left out because not every sample has them: {listed(lacking)}.")
    return kept, notes


def nothing_shared(maps: Sequence[ContactMap]) -> InputError:
    first = maps[0]
    other = next((each for each in maps if not any(map(each.has, first.chromsizes))), maps[-1])
    are_pieces = len(first.chromsizes) == len(other.chromsizes) == 1
    return InputError(
        f"The maps share no chromosome: {first.path} has {listed(first.chromsizes)}, "
        f"and {other.path} has {listed(other.chromsizes)}",
        ONE_NAMING + (". Join the chromosomes of one sample with hicdelta prepare" if are_pieces else ""),
    )


def require_common_bins(maps: Sequence[ContactMap]) -> None:
    """Refuses maps that could be compared only in bins so coarse that they would waste the data."""
    stored = [each.resolutions for each in maps]
    if not have_usable_multiple(stored):
        examples = {min(each.resolutions): each.path for each in reversed(maps)}
        sizes = [f"{in_units(size)} (in {path})" for size, path in sorted(examples.items())]
        raise InputError(
            f"Bin sizes of {' and '.join(sizes)} have no usable common multiple: "
            f"the smallest is {in_units(finest_common(stored))}",
            "Bin the maps at one size, or at sizes that divide one another",
        )


def agreed_length(chrom: str, maps: Sequence[ContactMap]) -> int:
    """The length that fits every map: the least that is stated or, if none is, the furthest reach."""
    if exact := [each for each in maps if each.exact_lengths]:
        source = min(exact, key=lambda each: each.length(chrom))
    else:
        source = max(maps, key=lambda each: each.length(chrom))
    for each in maps:
        each.require_length(chrom, source.length(chrom), str(source.path))
    return source.length(chrom)


def listed(names: Collection[str], most: int = 5) -> str:
    shown = ", ".join(list(names)[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def _spellings(contact_map: ContactMap) -> dict[str, str]:
    spelling = spelled_as(contact_map.chromsizes)
    for name in contact_map.chromsizes:
        if spelling[canonical(name)] != name:
            raise InputError(
                f"{contact_map.path} has both {name} and {spelling[canonical(name)]}, which are one name",
                "Spell each chromosome in one way, or name the two apart",
            )
    return spelling


def _of_one_sex(maps: Sequence[ContactMap], chromsizes: Chromsizes) -> list[str]:
    """Y and W. Where names do not tell, the one chromosome that some samples have and others may lack."""
    if any(NUMBERED.fullmatch(canonical(name)) for name in chromsizes):
        return [name for name in chromsizes if canonical(name) in ONE_SEX_ONLY]
    if len(maps) < 2 or not 2 < len(chromsizes) <= MAX_KARYOTYPE:
        return []
    depths = np.array(
        [[each.rough_contacts(name) / size for name, size in chromsizes.items()] for each in maps]
    )
    is_faint = depths <= ABSENT_BELOW * np.median(depths, axis=1, keepdims=True)
    differing = np.flatnonzero(is_faint.any(axis=0) & ~is_faint.all(axis=0))
    return [list(chromsizes)[differing[0]]] if len(differing) == 1 else []


def _lacks(contact_map: ContactMap, chrom: str, chromsizes: Chromsizes) -> bool:
    autosome = min((name for name in chromsizes if name != chrom), key=chromsizes.__getitem__)
    density, usual = (contact_map.contacts_within(name) / chromsizes[name] for name in (chrom, autosome))
    return density <= ABSENT_BELOW * usual

"""The one place that decides which chromosomes are analysed, and how long they are."""

from collections.abc import Collection, Sequence

from hicdelta.contacts.genome import Chromsizes, canonical, spelled_as
from hicdelta.contacts.sequences import minor_sequences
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
        other = next(
            (m for m, s in zip(maps, spellings, strict=True) if not s.keys() & spellings[0]), maps[-1]
        )
        raise InputError(
            f"The maps share no chromosome: {maps[0].path} has {listed(maps[0].chromsizes)}, "
            f"and {other.path} has {listed(other.chromsizes)}",
            ONE_NAMING,
        )
    kept = {name: _agreed_length(name, maps) for name in shared}
    for name in [] if is_chosen else [n for n in kept if canonical(n) in set(ONE_SEX_ONLY) - asked]:
        if len(kept) > 1 and any(_lacks(each, name, kept) for each in maps):
            del kept[name]

    notes = []
    if minor:
        notes.append(f"Left out as organelles or scaffolds: {listed([n for n in sizes if n in minor])}.")
    if lacking := [name for name in major if name not in kept]:
        notes.append(f"Left out because not every sample has them: {listed(lacking)}.")
    return kept, notes


def _agreed_length(chrom: str, maps: Sequence[ContactMap]) -> int:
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


def _lacks(contact_map: ContactMap, chrom: str, chromsizes: Chromsizes) -> bool:
    autosome = min((name for name in chromsizes if name != chrom), key=chromsizes.__getitem__)
    density, usual = (contact_map.contacts_within(name) / chromsizes[name] for name in (chrom, autosome))
    return density <= ABSENT_BELOW * usual

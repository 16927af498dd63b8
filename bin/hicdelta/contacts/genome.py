"""Chromosome names across spellings, and their division into shards."""

import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

import numpy as np
import pandas as pd

from hicdelta.contacts.resolution import from_units
from hicdelta.errors import InputError

Chromsizes = Mapping[str, int]


PREFIX = re.compile(r"^(chromosome[_ -]?|chr_(?=\d)|chr)?(0+(?=\d))?")

_aliases: dict[str, str] = {}  # from one key to another, inside `same_names`


def canonical(name: str) -> str:
    """One key for chr1, Chr01, 1 and their aliases, and one for chrM and MT."""
    key = plain_key(name)
    return _aliases.get(key, key)


def plain_key(name: str) -> str:
    """As `canonical`, without the aliases."""
    key = PREFIX.sub("", name.strip().lower())
    return "m" if key == "mt" else key


@contextmanager
def same_names(aliases: Mapping[str, str]) -> Iterator[None]:
    """Inside the block, each name in `aliases` means the same chromosome as its value."""
    global _aliases
    outer = _aliases
    _aliases = outer | {plain_key(alias): plain_key(name) for alias, name in aliases.items()}
    try:
        yield
    finally:
        _aliases = outer


def aliases_of(chromosomes: Iterable[str]) -> list[list[str]]:
    """For each of these chromosomes that has aliases, the keys of all its names, the canonical one first."""
    names = {key: [key] for key in map(canonical, chromosomes)}
    for alias, key in _aliases.items():
        if key in names and alias != key:
            names[key].append(alias)
    return [keys for keys in names.values() if len(keys) > 1]


def spelled_as(chromsizes: Chromsizes) -> dict[str, str]:
    """From each chromosome's `canonical` key to the name that this genome gives it."""
    return {canonical(name): name for name in chromsizes}


def respelled(names: Iterable[str], chromsizes: Chromsizes) -> dict[str, str]:
    """From each name to this genome's spelling of it, or to itself if the genome lacks it."""
    known = spelled_as(chromsizes)
    plain = {name: re.sub(r"^(\d+)\.0$", r"\1", name) for name in names}  # a data frame held it as a float
    return {name: known.get(canonical(own), own) for name, own in plain.items()}


def select(chromsizes: Chromsizes, chromosomes: str | None = None, shard: str = "1/1") -> list[str]:
    """The chromosomes that `--chromosomes` and `--shard` leave, in the genome's order."""
    if chromosomes is not None:
        known = spelled_as(chromsizes)
        wanted = [name.strip() for name in chromosomes.split(",") if name.strip()]
        if unknown := [name for name in wanted if canonical(name) not in known]:
            raise InputError(
                f"There is no chromosome {', '.join(unknown)} in the maps",
                f"Choose among theirs, such as {', '.join(list(chromsizes)[:3])}",
            )
        keys = {canonical(name) for name in wanted}
        chromsizes = {name: size for name, size in chromsizes.items() if canonical(name) in keys}
    match = re.fullmatch(r"(\d+)/(\d+)", shard)
    if not match or not 1 <= int(match[1]) <= int(match[2]) <= max(len(chromsizes), 1):
        raise InputError(
            f"--shard {shard} is not one group of {len(chromsizes)} chromosomes",
            "Write I/N, with I from 1 to N and N at most the number of chromosomes",
        )
    return balanced_groups(chromsizes, int(match[2]))[int(match[1]) - 1]


def parse_region(region: str, chromsizes: Chromsizes) -> tuple[str, int, int]:
    """The chromosome, start and end, in bp, of a region as people type it.

    It takes chr1:1,000,000-2,000,000, chr1:1Mb-2Mb, chr1:1-2 Mb, or the name of a whole chromosome.
    """
    position = r"\s*(\d[\d,]*(?:\.\d+)?) *([km]?(?:bp?)?)\s*"
    span = re.fullmatch(f"(.+):{position}[-–]{position}", region.strip(), re.I)
    chrom = spelled_as(chromsizes).get(canonical(span[1] if span else region))
    if chrom is None:
        example = f"{next(iter(chromsizes))}:10-14Mb"
        raise InputError(f"The maps have no region {region}", f"Write it as {example}, or name a chromosome")
    if span is None:
        return chrom, 0, chromsizes[chrom]
    start, end = from_units(span[2] + span[3]), from_units(span[4] + span[5])
    if not span[3] and from_units(span[2] + span[5]) < end:
        start = from_units(span[2] + span[5])
    end = min(end, chromsizes[chrom])
    if start >= end:
        raise InputError(f"{region} holds nothing of {chrom}", f"Choose within its {chromsizes[chrom]:,} bp")
    return chrom, start, end


def balanced_groups(chromsizes: Chromsizes, count: int) -> list[list[str]]:
    """Divides the chromosomes into `count` groups of about equal total length, each in the genome's order.

    Longest first, each chromosome joins the group that is shortest so far.
    """
    loads = np.zeros(count)
    group_of = {}
    for name in sorted(chromsizes, key=lambda name: -chromsizes[name]):
        group_of[name] = int(loads.argmin())
        loads[group_of[name]] += chromsizes[name]
    return [[name for name in chromsizes if group_of[name] == group] for group in range(count)]


def in_genome_order(table: pd.DataFrame, chromosomes: Iterable[str]) -> pd.DataFrame:
    """The rows in the order of `chromosomes`, and then by start, with a parent before its children.

    Rows of other chromosomes come last, by name.
    """
    rank = table["chrom"].map({name: position for position, name in enumerate(chromosomes)})
    keyed = table.assign(_rank=rank).sort_values(["_rank", "chrom", "start", "end"], ascending=[1, 1, 1, 0])
    return keyed.drop(columns="_rank").reset_index(drop=True)


def chromosome_rng(seed: int, chrom: str) -> np.random.Generator:
    """Random numbers that depend only on the seed and the chromosome, whatever the shards and threads."""
    return np.random.default_rng([seed, zlib.crc32(canonical(chrom).encode())])

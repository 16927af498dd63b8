"""Subtypes: planted changes through the whole chain of tools, and the rules against DiffDomain's results."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Scorecard, measure, real, tool
from hicdelta.contacts.pooling import pooled
from hicdelta.domains.callers import TadSettings, call_domains
from hicdelta.domains.consensus import Pool, consensus_tads, matched_tads
from hicdelta.domains.subtypes import STABLE, row_subtypes, with_subtypes
from hicdelta.io.maps import open_map
from hicdelta.io.results import read_table

# Bin size, Mb in each of four chromosomes, contacts per Mb of each library, seed.
STUDIES = [(25_000, 80, 30_000, 9201), (10_000, 50, 50_000, 9202), (50_000, 100, 6_000, 9203)]
CONDITIONS = ("control", "treated")


def score(card: Scorecard) -> None:
    for resolution, megabases, depth, seed in STUDIES:
        card.section(
            f"Subtypes of strong planted changes, {resolution // 1000} kb bins, {depth:,} contacts per Mb"
        )
        with tempfile.TemporaryDirectory() as scratch:
            truth = _planted(Path(scratch), resolution, megabases, depth, seed)
        apart = f"of {len(truth)}; from lists called apart: {truth['tads'].mean():.3f}"
        card.check("share found with the right subtype", truth["matched"].mean(), at_least=0.9, beside=apart)
        for change, rows in truth.groupby("change"):
            card.show(f"  {change}", rows["matched"].mean(), f"of {len(rows)}")
    _replicates(card)
    _published(card)


def _planted(folder: Path, resolution: int, megabases: int, depth: int, seed: int) -> pd.DataFrame:
    """The planted changes, and whether each kind of list got them right."""

    def run(step: str, *arguments: object) -> None:
        measure(tool(step, *arguments), cwd=folder)

    size = ("--resolution", resolution)
    (folder / "sizes").write_text("".join(f"chr{number}\t{megabases * 10**6}\n" for number in range(1, 5)))
    study = ("--chromsizes", "sizes", "--contacts", 4 * megabases * depth, "--seed", seed)
    run("simulate", *study, *size, "--outdir", ".")
    for name in CONDITIONS:
        run("prepare", f"{name}_1.cool", f"{name}_2.cool", *size, "-o", f"{name}.mcool")
        run("tads", f"{name}.mcool", *size, "--outdir", ".")
    run("consensus", "control.mcool", "treated.mcool", *size, "-o", "consensus.bed", "--matched", ".")
    options = zip(("--reference", "--target"), CONDITIONS, strict=True)
    samples = [word for option, name in options for k in (1, 2) for word in (option, f"{name}_{k}.cool")]
    run("difftad", *samples, *size, "--tads", "consensus.bed", "-o", "tested.tsv")

    truth = read_table(folder / "truth.tsv").query("change != 'none'")
    for kind in ("matched", "tads"):
        lists = ("--reference-tads", f"control.{kind}.bed", "--target-tads", f"treated.{kind}.bed")
        run("subtypes", "tested.tsv", *lists, "-o", "tads.tsv")
        called = read_table(folder / "tads.tsv").dropna(subset="called").query("called")
        truth[kind] = [_reported(called, site) == site.change for site in truth.itertuples()]
    return truth


def _reported(called: pd.DataFrame, site: tuple) -> str | None:
    """What the called row most like the site says, if they share half of their joint span."""
    rows = called[called["chrom"] == site.chrom]
    shared = rows["end"].clip(upper=site.end) - rows["start"].clip(lower=site.start)
    likeness = shared / (rows["end"].clip(lower=site.end) - rows["start"].clip(upper=site.start))
    if not (likeness >= 0.5).any():
        return None
    row = rows.loc[likeness.idxmax()]
    return f"strength-{row['direction']}" if row["subtype"] == STABLE else row["subtype"]


def _replicates(card: Scorecard) -> None:
    card.section("Real libraries of one condition: share of consensus TADs that would get a change of shape")
    pairs = {
        "GM12878, two replicates": ("gm12878/primary", "gm12878/replicate", 50_000),
        "HCT116 untreated, two batches": ("hct116/untreated_1", "hct116/untreated_4", 100_000),
    }
    for label, (*names, size) in pairs.items():
        maps = [open_map(real(f"{name}.cool")).read("chr22", size) for name in names]
        pool = pooled(maps, holds_counts=True)
        rows = consensus_tads(Pool(pool), 2) * size
        matched = [spans * size for spans in matched_tads(Pool(pool), maps.copy)]
        apart = [call_domains(each, TadSettings()).tads[["start", "end"]].to_numpy() for each in maps]
        shares = [np.mean(np.array(row_subtypes(rows, *lists)) != STABLE) for lists in (matched, apart)]
        card.show(label, shares[0], f"from lists called apart: {shares[1]:.3f}")


def _published(card: Scorecard) -> None:
    card.section("The rules on DiffDomain's Arrowhead lists, GM12878 against K562")
    table = pd.read_csv(real("diffdomain/genome_subtypes_expected.txt.gz"), sep="\t", dtype={"chr": str})
    table = table.rename(columns={"chr": "chrom"})
    reference, target = (table[table["origin"] == f"condition{number}"] for number in (1, 2))
    theirs = reference["subtype"].fillna(reference["type"]).replace("strength", STABLE)
    ours = with_subtypes(reference.assign(called=True, strength=0), reference, target)["subtype"]
    given = ours.notna()
    beside = (
        f"of {given.sum():,}; NA for {(~given).sum()} on {', '.join(reference['chrom'][~given].unique())}"
    )
    card.show("share of TADs with DiffDomain's subtype", (ours == theirs)[given].mean(), beside)


if __name__ == "__main__":
    scorecard = Scorecard()
    score(scorecard)
    scorecard.finish()

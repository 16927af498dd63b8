"""How time and memory grow with the job, and what a second thread gives."""

import filecmp

import cooler
import pandas as pd

from benchmarks import genome
from benchmarks.harness import CACHE, measure, run_parts, tool
from benchmarks.whole_runs import prepared

WORK = CACHE / "scaling"
USUAL = {"length": 25_000_000, "chromosomes": 4, "per_bp": 0.1, "replicates": 2}
TENFOLD = {
    "contacts": {"per_bp": 1.0},
    "bins": {"length": 250_000_000},
    "samples": {"replicates": 20},
}
MOST_GROWTH = 12  # tenfold, and a fifth for noise
LEAST_TIMED = 0.1  # seconds; start-up varies by as much


def study(name, **changes):
    """Simulated maps at 10 kb, made once."""
    folder, size = WORK / name, USUAL | changes
    if not (folder / "samples.csv").exists():
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "sizes").write_text(
            "".join(f"chr{k + 1}\t{size['length']}\n" for k in range(size["chromosomes"]))
        )
        contacts = size["per_bp"] * size["length"] * size["chromosomes"]
        design = ["--contacts", contacts, "--replicates", size["replicates"], "--resolution", "10kb"]
        measure(
            tool("simulate", "--chromsizes", folder / "sizes", *design, "--outdir", folder, "--threads", 2)
        )
    return folder


def commands(folder, out, tads="tads.bed"):
    controls, treated = (sorted(folder.glob(f"{name}_*cool")) for name in ("control", "treated"))
    sides = [
        word
        for flag, maps in (("--reference", controls), ("--target", treated))
        for m in maps
        for word in (flag, m)
    ]
    test = ["difftad", *sides, "--tads", folder / tads, "--resolution", "10kb", "-o", out / "tested.tsv"]
    return {
        "prepare": tool("prepare", *controls, "--resolution", "10kb", "-o", out / "merged.cool"),
        "scc": tool("scc", *controls, *treated, "--resolution", "100kb", "--outdir", out),
        "tads": tool("tads", controls[0], "--resolution", "10kb", "--outdir", out),
        "compartments": tool("compartments", controls[0], "--resolution", "100kb", "--outdir", out),
        "difftad": tool(*test),
        "diffdomain": tool(*test, "--method", "diffdomain"),
    }


def quickest(command):
    return min((measure(command) for _ in range(3)), key=lambda cost: cost.seconds)


def growth(card):
    card.section("Ten times a job of 100 Mb at 10 kb and 2 × 2 samples of 10 M contacts: growth of time")
    usual, out = study("usual"), WORK / "out"
    tiny = commands(study("tiny", length=5_000_000, chromosomes=1), out)
    start_up = {name: quickest(command).seconds for name, command in tiny.items()}
    base = {name: quickest(command) for name, command in commands(usual, out).items()}
    tads = pd.read_csv(usual / "tads.bed", sep="\t", header=None)
    shifted = pd.concat(tads.set_index(0).add(10_000 * shift) for shift in range(10))
    shifted.to_csv(usual / "many.bed", sep="\t", header=False)
    cases = {what: commands(study(what, **changes), out) for what, changes in TENFOLD.items()}
    cases["samples"] = {name: cases["samples"][name] for name in ("prepare", "scc", "difftad", "diffdomain")}
    cases["TADs"] = {name: commands(usual, out, "many.bed")[name] for name in ("difftad", "diffdomain")}
    for what in ("contacts", "bins"):
        pixels = [cooler.Cooler(str(WORK / name / "control_1.cool")).info["nnz"] for name in ("usual", what)]
        card.show(f"{what}: growth of the stored pixels", pixels[1] / pixels[0])
    for what, case in cases.items():
        for name, command in case.items():
            cost = measure(command)
            beside = (
                f"{base[name].seconds:.1f} s to {cost.seconds:.1f}, less start-up of {start_up[name]:.1f}; "
                f"memory × {cost.megabytes / base[name].megabytes:.1f}, {cost.megabytes:.0f} MB"
            )
            before, after = (each.seconds - start_up[name] for each in (base[name], cost))
            if before < LEAST_TIMED:
                card.show(f"{what}: {name}, with start-up", cost.seconds / base[name].seconds, beside)
            else:
                card.check(f"{what}: {name}", after / before, at_most=MOST_GROWTH, beside=beside)


def threads(card):
    card.section("Two threads over one, whole commands on the prepared genome")
    maps, tads = prepared("control").parent, genome.study() / "tads.bed"
    for name in (*commands(maps, WORK, tads), "reconstruct"):
        costs, outs = [], [WORK / f"{name}_{count}" for count in (1, 2)]
        for count, out in enumerate(outs, 1):
            models = tool("reconstruct", maps / "control_1.mcool", "--outdir", out)
            costs.append(measure([*commands(maps, out, tads).get(name, models), "--threads", count]))
        same = all(filecmp.cmp(path, outs[1] / path.name, shallow=False) for path in outs[0].iterdir())
        beside = f"{costs[0].seconds:.1f} s to {costs[1].seconds:.1f} s"
        card.check(name, costs[0].seconds / costs[1].seconds, at_least=1.6, beside=beside)
        card.check("  the same bytes", same, at_least=1)


if __name__ == "__main__":
    run_parts({"growth": growth, "threads": threads})

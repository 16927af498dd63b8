"""What rearrangements explain, and what they do to TADs."""

import numpy as np
import pandas as pd
import pytest

from hicdelta import api
from hicdelta.rearrangements.alleles import Surroundings, folding_effect, outer_boundaries

MB = 1_000_000


@pytest.fixture(scope="module")
def tads(study):
    return pd.DataFrame(study[["chrom", "start", "end"]])


@pytest.fixture(scope="module")
def tables(maps, found, tads, tmp_path_factory):
    folder = tmp_path_factory.mktemp("scores")
    found.write(folder)
    options = {"tads": tads, "boundaries": tads, "kind": ["tads", "boundaries", "compartments"]}
    for shard in "12":
        api.score(maps, junctions=folder / "junctions.bedpe", shard=f"{shard}/2", **options).write(
            folder / shard
        )
    return api.compare(
        [folder / "1", folder / "2"], ["control_1", "control_2"], ["treated_1", "treated_2"]
    ).tables


def test_the_model_says_which_junctions_and_copies_differ(study, tables):
    assert tables["junctions"]["direction"].tolist() == ["up"] * len(study.junctions)
    deletion = study.junctions.query("type == 'deletion'").iloc[0]
    middle = (deletion["start1"] + deletion["start2"]) // 2
    lost = tables["copy_number"].query(f"chrom == '{deletion.chrom1}' and start < {middle} < end")
    assert lost["effect"].tolist() == pytest.approx([-1], abs=0.2)


@pytest.mark.parametrize("kind", ["tads", "boundaries", "compartments"])
def test_nothing_that_a_rearrangement_explains_is_called(found, tables, kind):
    table = tables[kind]
    named = table[table["rearrangement"].notna()]
    assert not table["called"].any()
    assert named["pvalue"].isna().all()
    assert {"deletion", "inversion", "duplication"} <= set(named["rearrangement"].str.split().str[0])
    assert len(named) < 0.6 * len(table)


def test_a_tool_looks_for_junctions_by_itself_in_shards_too(maps, tads):
    whole = api.difftad(maps[:2], maps[2:], tads=tads)
    parts = [api.difftad(maps[:2], maps[2:], tads=tads, shard=f"{shard}/2", partial=True) for shard in "12"]
    assert whole["rearrangement"].str.startswith("inversion").any()
    assert api.adjust(parts)["rearrangement"].equals(whole["rearrangement"])
    blind = api.difftad(maps[:2], maps[2:], tads=tads, junctions="none")
    assert not blind["rearrangement"].str.startswith("inversion").any()


def test_the_map_along_an_allele_is_unbroken_in_its_carriers(maps, found, tads):
    laid_out = api.alleles(maps, junctions=found.junctions, tads=tads).maps
    at_junction = laid_out.query("row == -1 and column == 0").pivot(
        index="name", columns="panel", values="value"
    )
    assert len(at_junction) == len(found.junctions)
    assert at_junction["carriers"].between(0.15, 1.2).all()
    assert (at_junction["others"] < 0.1).all()


def effect_of(start, end, insulation):
    junction = {
        "chrom1": "chr1",
        "chrom2": "chr1",
        "position1": start,
        "position2": end,
        "strand1": "+",
        "strand2": "-",
    }
    genes = pd.DataFrame(
        {"chrom": "chr1", "start": np.array([1.1, 1.9, 2.8, 3.5]) * MB, "name": list("ABCD")}
    ).eval("end = start + 1000")
    tads = np.array([(1 * MB, 2 * MB), (1 * MB, 1_200_000), (2 * MB, 3 * MB), (3 * MB, 4 * MB)])
    around = Surroundings({"chr1": outer_boundaries(tads)}, {"chr1": 9 * MB}, genes, genes, 20_000)
    return folding_effect(junction | {"type": "deletion", "event": "deletion"}, insulation, around)


def test_a_deletion_of_a_boundary_fuses_two_tads_with_their_genes():
    effect = effect_of(1_500_000, 2_500_000, 0)
    assert (effect["outcome"], effect["boundaries_removed"]) == ("fused", 1)
    assert [effect[name] for name in ("start1", "end1", "start2", "end2")] == [
        MB,
        1_500_000,
        2_500_000,
        3 * MB,
    ]
    assert [effect[name] for name in ("genes1", "genes2", "peaks1", "peaks2")] == ["A", "C", 1, 1]
    assert effect_of(1_500_000, 2_500_000, 2)["outcome"] == "insulated"
    assert effect_of(1_300_000, 1_800_000, 0)["outcome"] == "within one TAD"


def test_epha4_fuses_with_its_neighbour_only_without_the_boundary(data):
    maps = [data / "epha4_capture" / f"{name}.cool" for name in ("wt", "delB", "delBs")]
    effects = api.alleles(maps, junctions=api.junctions(maps)).set_index("samples")
    assert effects["outcome"].to_dict() == {"delB": "fused", "delBs": "within one TAD"}
    assert effects.at["delB", "insulation"] < effects.at["delBs", "insulation"] - 1


def test_a_deletion_makes_neither_a_verdict_nor_stronger_tads_beside_it(data):
    maps = [data / "epha4_capture" / f"{name}.cool" for name in ("wt", "delB", "delBs", "invF")]
    tads = api.consensus(maps)
    scores = api.score(maps, tads=tads, kind=["tads", "compartments"], method="diffdomain", pair=["wt:delB"])
    tables = api.compare(scores, ["wt"], ["delB"]).tables
    compartments = tables["genome"].set_index("measure").loc["compartments"]
    assert pd.isna(compartments["verdict"]) and "rearranged" in compartments["reason"]
    untouched = tables["tads"].query("end < 75_400_000")["effect"].dropna()
    assert len(untouched) > 10 and abs(untouched.median()) < 0.1


@pytest.mark.parametrize("mutant", ["delB", "delBs", "invF"])
def test_the_tads_beside_a_rearrangement_are_not_called_in_normalised_maps(data, mutant):
    maps = [data / "epha4_capture" / f"{name}.cool" for name in ("wt", mutant)]
    tested = api.difftad(maps[:1], maps[1:], api.consensus(maps))
    assert tested["rearrangement"].count() > 3 and tested["called"].count() > 30
    assert tested["called"].dropna().mean() <= 0.05

import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from scipy import sparse

from hicdelta import api
from hicdelta.contacts.matrix import Contacts
from hicdelta.errors import InputError
from hicdelta.io.maps.write import write_map
from hicdelta.report.paper import locus as figure
from tests.report.pages import place

pytestmark = pytest.mark.xdist_group("report")


def texts(path):
    return {each.text for each in ElementTree.parse(path).findall(".//{*}text")}


def panel(picture, title):
    return next(axes for axes in picture.draw().axes if axes.get_title("left") == title)


def test_a_runs_region_has_every_layer_as_editable_text(tool, results, tmp_path):
    for name in ("a.svg", "b.svg"):
        tool("plot", results, "--region", "2:7Mb-10Mb", "-o", tmp_path / name)
    assert {
        "<b>wt</b>",
        "ko $a$ over <b>wt</b>",
        "Insulation",
        "Compartments: A above the line, B below",
        "<u>gene</u>",
        "chr2 (Mb)",
    } <= texts(tmp_path / "a.svg")
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()


def test_the_colour_of_a_called_tad_is_explained(results, tads):
    tad = tads.loc[tads["strength"].idxmin()]
    picture = api.plot(results, region=place(tad))
    key = panel(picture, "Tested TADs and boundaries").get_legend()
    colours = {
        text.get_text(): patch.get_facecolor()
        for text, patch in zip(key.texts, key.get_patches(), strict=True)
    }
    assert colours["weaker"] in [bar.get_facecolor() for bar in key.axes.patches]


def test_unoriented_compartments_claim_no_side_and_all_conditions_have_insulation(course):
    picture = api.plot(course, region="chr2:2-6Mb", all_conditions=True)
    assert panel(picture, "Compartments (A and B unassigned)")
    assert [text.get_text() for text in panel(picture, "Insulation").get_legend().texts] == ["0", "24", "48"]


def test_every_narrow_peak_of_a_track_is_drawn_at_its_height(maps, tmp_path):
    starts = np.arange(155) * 51_000 + 20_000
    heights = np.random.default_rng(0).integers(10, 900, 155)
    peaks = pd.DataFrame({"chrom": "chr1", "start": starts, "end": starts + 200, "value": heights})
    peaks.to_csv(tmp_path / "ctcf.bedGraph", sep="\t", header=False, index=False)
    picture = api.plot(maps / "control_1.cool", region="chr1:0-8Mb", track=tmp_path / "ctcf.bedGraph")
    values, edges, _ = panel(picture, "ctcf.bedGraph").patches[0].get_data()
    columns = np.searchsorted(edges * 1e6, starts)
    np.testing.assert_allclose([values[at - 2 : at + 2].max() for at in columns], heights)


def test_squares_limits_highlights_and_peaks(maps):
    peaks = pd.DataFrame({"chrom": "chr1", "start": [2_500_000, 9_000_000], "end": [2_500_100, 9_000_100]})
    picture = api.plot(
        [maps / f"{name}.cool" for name in ("control_1", "control_2", "treated_1")],
        region="chr1:2-4Mb",
        square=True,
        limits=(2, 50),
        highlight=["chr1:3-3.5Mb"],
        peaks={"CTCF": peaks},
        insulation=True,
    )
    square = panel(picture, "treated_1")
    pixels = square.images[0].get_array()
    assert pixels.shape == (80, 80) and np.ma.allequal(pixels, pixels.T)
    assert square.images[0].get_clim() == (2, 50)
    assert square.lines[0].get_xydata().tolist() == [[3, 3], [3.5, 3], [3.5, 3.5]]
    assert len(panel(picture, "CTCF").collections[0].get_paths()) == 1
    assert len(panel(picture, "Insulation").get_legend().texts) == 3


def test_every_chart_of_the_page_can_be_had(tool, results, tmp_path):
    names = re.findall(r'data-chart="([^"]+)"', (results / "report.html").read_text()[:400_000])
    tool("plot", results, "--chart", "all", "-o", tmp_path / "all.pdf")
    assert (tmp_path / "all.pdf").read_bytes().count(b"/Type /Page ") == len(names) > 12
    volcano = next(name for name in names if name.endswith("volcano-plot-of-tads"))
    tool("plot", results, "--chart", volcano, "-o", tmp_path / "one.svg")
    assert {"Volcano plot of TADs", "ko $a$ vs <b>wt</b>"} <= texts(tmp_path / "one.svg")


def test_tracks_with_one_file_name_are_both_drawn(tool, maps, tmp_path):
    tracks = [tmp_path / name / "ctcf.bedGraph" for name in ("wt", "ko")]
    for path in tracks:
        path.parent.mkdir()
        path.write_text("chr1\t0\t1000000\t1\n")
    options = [f"--track={path}" for path in tracks]
    tool("plot", maps / "control_1.cool", "--region", "chr1:0-2Mb", *options, "-o", tmp_path / "a.svg")
    assert (tmp_path / "a.svg").read_text().count("ctcf.bedGraph</text>") == 2


def test_a_gained_loop_is_red_above_its_midpoint(tool, tmp_path):
    n = 200
    for name, fold in (("before", 1), ("after", 8)):
        dense = np.triu(20_000 // (abs(np.subtract.outer(np.arange(n), np.arange(n))) + 1))
        dense[60, 80] *= fold
        contacts = Contacts("chr1", n * 10_000, 10_000, sparse.csr_array(dense), np.ones(n))
        write_map(tmp_path / f"{name}.cool", {"chr1": n * 10_000}, [[contacts]])
    maps = [tmp_path / "before.cool", tmp_path / "after.cool"]
    tool("plot", *maps, "--region", "chr1:500kb-1.5Mb", "--depth", "400kb", "-o", tmp_path / "loop.png")
    image = imread(tmp_path / "loop.png")
    y, x = np.nonzero((image[::-1, :, 0] > 0.5) & (image[::-1, :, 1] < 0.2))
    across, up = (
        (x / 300 - figure.LEFT) / figure.AXES_WIDTH,
        (y / 300 - figure.BOTTOM) / figure.AXES_WIDTH * 2,
    )
    in_ratio_panel = (across < 1) & (up < 0.4)
    assert 0.5 + across[in_ratio_panel].mean() == pytest.approx(0.705, abs=0.003)
    assert up[in_ratio_panel].mean() == pytest.approx(0.2, abs=0.003)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--region", "chr9:1Mb-2Mb"], "no region chr9"),
        (["--region", "chr1:100-200"], "has 1 bins"),
        (["--region", "chr1", "--contrast", "other"], "no contrast other"),
        (["--chart", "pie"], "no chart pie"),
        (["--region", "NOSUCH"], "no gene has that name"),
        (["--region", "chr1", "--limits", "5,1"], "no limits of colour"),
        (["--region", "chr1", "--highlight", "chr2:1-2Mb"], "lies outside"),
        (["--region", "chr1", "--label", "one"], "one --label for each"),
    ],
)
def test_bad_requests_are_refused(tool, results, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        tool("plot", results, "-o", tmp_path / "figure.png", *options)
    assert not list(tmp_path.iterdir())


def test_an_unknown_format_is_refused(tool, results, tmp_path):
    with pytest.raises(InputError, match=r"svg, \.pdf or \.png"):
        tool("plot", results, "--region", "chr1:1-2Mb", "-o", tmp_path / "figure.doc")

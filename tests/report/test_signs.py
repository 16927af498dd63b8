"""The figure of a call shows what its row says, on the page and on paper."""

import numpy as np
import pytest

from hicdelta.api import locus
from hicdelta.api.runs import open_run
from hicdelta.io.results import read_table
from hicdelta.report import features
from hicdelta.report.paper.locus import map_images
from tests.report.pages import go, place

pytestmark = pytest.mark.xdist_group("report")

# In each picture, the mean colour of the contacts between two stretches, up to their length apart.
COLOURS = """async (pairs) => {
  const command = document.querySelector(".detail code").textContent;
  const [, from, to] = command.match(/--region \\S+:(\\d+)-(\\d+)/);
  const found = [];
  for (const drawn of document.querySelectorAll(".locus :is(.map, .ratio) svg image")) {
    const image = Object.assign(new Image(), { src: drawn.getAttribute("href") });
    await image.decode();
    const { width, height } = image;
    const pen = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    pen.drawImage(image, 0, 0);
    const { data } = pen.getImageData(0, 0, width, height);
    const sums = pairs.map(() => ({ red: 0, dark: 0, count: 0 }));
    for (let y = 0; y < height; y += 2) for (let x = 0; x < width; x += 2) {
      const [one, other] = [y - height, height - y].map((up) => +from + ((x + up) / width) * (to - from));
      const [r, g, b] = data.subarray(4 * (y * width + x));
      pairs.forEach(([a, c, d, e], k) => {
        if (one < a || one >= c || other < d || other >= e || (r === 233 && g === 235)) return;
        if (other - one > Math.max(c - a, e - d)) return;
        const dark = 765 - r - g - b;
        sums[k].red += Math.sign(r - b) * dark; sums[k].dark += dark; sums[k].count++;
      });
    }
    found.push(sums.map(({ red, dark, count }) => ({ red: red / count, dark: dark / count })));
  }
  return found;
}"""

# How red the ratio is at a loop's dot, and in a ring around it.
DOT_AND_RING = """async ([start1, end1, start2, end2]) => {
  const command = document.querySelector(".detail code").textContent;
  const [, from, to] = command.match(/--region \\S+:(\\d+)-(\\d+)/);
  const src = document.querySelector(".locus .ratio svg image").getAttribute("href");
  const image = Object.assign(new Image(), { src });
  await image.decode();
  const { width, height } = image;
  const pen = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  pen.drawImage(image, 0, 0);
  const redness = (down, across) => {
    const one = (start1 + end1) / 2 + down * (end1 - start1);
    const other = (start2 + end2) / 2 + across * (end2 - start2);
    const [x, up] = [(one + other) / 2 - from, (other - one) / 2].map((at) => (at / (to - from)) * width);
    const [r, g, b] = pen.getImageData(x, height - up, 1, 1).data;
    return Math.sign(r - b) * (765 - r - g - b);
  };
  const ring = [[3, 0], [0, -3], [3, 3], [-3, -3]].map((steps) => redness(...steps));
  return [redness(0, 0), ring.reduce((sum, each) => sum + each) / ring.length];
}"""


@pytest.fixture(params=["results", "hct116"])
def run(request):
    return open_run(request.getfixturevalue(request.param))


def signed(run, kind):
    """Each contrast's calls that have a direction."""
    rows = [
        (comparison, row)
        for comparison in features.comparisons(run)
        for _, row in features.tested(run, comparison)[kind].dropna(subset="up").iterrows()
    ]
    assert rows
    assert all(row["up"] == (row["shown"] > 0) for _, row in rows)
    return rows


def sides(run, comparison, boundary):
    """Each ends at the next boundary."""
    table, middle = features.tested(run, comparison)["boundaries"], boundary["position"]
    gaps, most = table["position"][table["chrom"] == boundary["chrom"]] - middle, 10 * run.bin_size
    before, after = (int(np.min(own[own > 0].to_numpy(), initial=most)) for own in (-gaps, gaps))
    return [middle - before, middle], [middle, middle + after]


def test_every_drawn_ratio_has_the_sign_of_its_row(visit, run):
    wrong = []
    with visit(run.files.path / "report.html") as page:
        for comparison, tad in signed(run, "tads"):
            go(page, contrast=comparison.id, maps="two", pick=place(tad))
            (reference,), (target,), (ratio,) = page.evaluate(COLOURS, [[tad["start"], tad["end"]] * 2])
            if not (ratio["red"] > 0) == (target["dark"] > reference["dark"]) == tad["up"]:
                wrong.append(place(tad))
        for comparison, boundary in signed(run, "boundaries"):
            go(page, contrast=comparison.id, kind="boundaries", pick=place(boundary))
            left, right = sides(run, comparison, boundary)
            before, after, across = page.evaluate(COLOURS, [left * 2, right * 2, left + right])[-1]
            if (before["red"] + after["red"] > 2 * across["red"]) != boundary["up"]:
                wrong.append(place(boundary))
    assert wrong == []


def test_every_drawn_dot_has_the_sign_of_its_row(visit, results):
    with visit(results / "report.html") as page:
        for comparison, loop in signed(open_run(results), "loops"):
            go(page, contrast=comparison.id, kind="loops", pick=place(loop))
            dot, around = page.evaluate(DOT_AND_RING, list(loop[["start1", "end1", "start2", "end2"]]))
            assert (dot > around) == loop["up"], place(loop)


def test_every_ratio_for_a_paper_has_the_sign_of_its_row(run):
    for comparison, tad in signed(run, "tads"):
        length = tad["end"] - tad["start"]
        stop = min(tad["end"] + length, run.plan.chromsizes[tad["chrom"]])
        region = f"{tad['chrom']}:{max(tad['start'] - length, 0)}-{stop}"
        scene, _ = locus.of_run(run, comparison.id, False, locus.View(region, 0, 0, False, [], [place(tad)]))
        ratio = map_images(scene)[-1].band
        row, distance = np.indices(ratio.shape)
        inside = (row >= scene.row_at(tad["start"])) & (row + distance < scene.row_at(tad["end"]))
        assert (np.nanmean(ratio[inside]) > 0) == tad["up"], place(tad)


def test_the_pile_up_of_unchanged_tads_is_pale(run):
    for path in run.files.path.glob("differential/*/pileup.tsv"):
        unchanged = read_table(path).query("group == 'unchanged'")
        assert abs(unchanged["log2_ratio"].median()) < 0.15

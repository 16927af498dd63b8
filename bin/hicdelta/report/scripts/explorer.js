// Ties the list of features, the locus figure and the address together.

let chosenLocus = null; // the 3D viewer lights it up

const FRESH = { pick: "", at: "", model: "" };

/** The command that draws the scene's figure for a paper. */
function plotCommand({ view, comparison, chosen, maps, groups, asked, genes, unmatched }, name) {
  const words = ["--region", idOf(view)];
  if (comparison.id) words.push("--contrast", comparison.id);
  if (comparison.reference && groups.length > 2) words.push("--all-conditions");
  if (maps && !maps.isCoarser) words.push("--resolution", maps.step, "--depth", (maps.depth - 1) * maps.step);
  if (chosen && chosen.kind !== "genes") words.push("--highlight", idOf(chosen));
  if (unmatched) words.push("--unmatched");
  for (const gene of genes.filter((each) => asked.has(each.name)).slice(0, 10))
    words.push("--highlight", gene.name);
  const genesOption = document.body.dataset.genes
    ? ` --genes ${pathFromPage(document.body.dataset.genes)}`
    : "";
  const options = words.map(String).map(shellWord).join(" ") + genesOption;
  return `hicdelta plot ${pathFromPage(document.body.dataset.folder)} ${options} -o ${fileName(name, "pdf")}`;
}

function mapRemark({ maps }) {
  if (!maps || !Object.keys(maps.expected).length)
    return "The maps of this locus are not in the page. To draw them:";
  if (maps.isCoarser)
    return `Pixels of ${inUnits(maps.step)}; the finer maps of this locus are not in the page. To draw them:`;
  return `Pixels of ${inUnits(maps.step)}. For a paper:`;
}

/** The chosen feature's row in each of the other contrasts. */
async function elsewhere({ chosen, comparison }, key, comparisons) {
  const lines = [];
  for (const other of chosen && comparisons.length > 1 ? comparisons : []) {
    const row = counterpart(await featuresOf(key, other, chosen.kind), chosen);
    if (!row) continue;
    const link = element(
      "button",
      { ariaPressed: String(other === comparison), value: other.id },
      other.title,
    );
    const where = idOf(row) === idOf(chosen) ? "" : ` (${megabases(row)})`;
    const cells = [decimal(row.effect), probability(row.padj), row.change + where].map((text) =>
      element("td", {}, text),
    );
    cells[2].style.color = colourOf(row);
    lines.push(element("tr", {}, element("th", { scope: "row" }, link), ...cells));
  }
  return lines;
}

widgets.explorer = async (root, data, key) => {
  const run = { ...data, lengths: new Map(data.lengths), genes: await unpackIntervals(`${key}/genes`) };
  const part = (selector) => root.querySelector(selector);
  const say = (selector, text) => (part(selector).textContent = text);
  const change = (changes, gesture) => address.change(changes, { section: "explore", gesture });
  const choose = (feature, gesture) => change({ kind: feature.kind, ...FRESH, pick: idOf(feature) }, gesture);
  const showList = featureTable(part(".list"), choose);
  const [query, changedOnly, allMaps, matchBox, contrast, picture] = [
    "[type=search]",
    "[name=changed]",
    "[name=maps]",
    "[name=matched]",
    "select",
    ".locus",
  ].map(part);
  let [scene, latest] = [null, null];

  const drawLocus = () => scene.view && picture.replaceChildren(locusFigure(scene, picture.clientWidth));
  const figureName = () =>
    [
      ...scene.genes
        .filter((gene) => scene.asked.has(gene.name))
        .slice(0, 1)
        .map((gene) => gene.name),
      idOf(scene.chosen ?? scene.view),
      scene.comparison.id,
    ]
      .filter(Boolean)
      .join("_");

  function showControls(state) {
    if (query.value.trim() !== (state.q ?? "")) query.value = state.q ?? "";
    [changedOnly.checked, allMaps.checked, contrast.value] = [
      Boolean(state.changed),
      scene.showsAll,
      scene.comparison.id,
    ];
    allMaps.parentElement.hidden = scene.allGroups.length <= 2 || !scene.comparison.reference;
    [matchBox.checked, matchBox.parentElement.hidden] = [!scene.unmatched, !scene.canMatch];
    for (const tab of root.querySelectorAll("[data-kind]")) {
      tab.hidden = !scene.offered.some(({ id }) => id === tab.dataset.kind);
      tab.ariaPressed = String(tab.dataset.kind === scene.kind.id);
    }
    say(".remark", scene.remark);
  }

  function showLocus(cards, lines) {
    const { chosen, view, kind, comparison } = scene;
    const names = chosen && chosen.kind !== "genes" ? scene.genesIn(chosen) : [];
    say("h4", chosen ? `${chosen.name ?? kind.heading} ${exactly(chosen)}` : exactly(view));
    say(".facts", `${facts(scene)} ${expressionFacts(scene)}`.trim());
    say(".genes", names.length ? `Genes: ${listed(names, 60)}` : "");
    say(".maps-remark", mapRemark(scene));
    say("code", plotCommand(scene, figureName()));
    part(".cards").replaceChildren(...cards);
    part(".elsewhere").hidden = !lines.length;
    part(".elsewhere tbody").replaceChildren(...lines);
    drawLocus();
    chosenLocus = { ...(chosen ?? scene.focus), group: comparison.target };
    document.dispatchEvent(new Event("locus-chosen"));
  }

  async function scoredCard(feature, shown) {
    const scores = (await unpackIntervals(`${key}/scores/${feature.kind}/${feature.chrom}`))
      .within(feature)
      .find((row) => idOf(row) === idOf(feature));
    const bySample = scores && Object.fromEntries(run.samples.map((id, index) => [id, scores.values[index]]));
    return card(feature, bySample, shown, choose);
  }

  async function show(state) {
    const { model, colour, ...own } = state; // those two are the 3D viewer's
    const turn = JSON.stringify(own);
    if (turn === latest) return;
    latest = turn;
    root.ariaBusy = "true";
    const shown = await sceneOf(state, key, run);
    const cards = shown.view
      ? await Promise.all(featuresAt(shown).map((feature) => scoredCard(feature, shown)))
      : [];
    const lines = await elsewhere(shown, key, run.comparisons);
    if (turn !== latest) return;
    scene = shown;
    showControls(state);
    showList(scene);
    part(".detail").hidden = !scene.view;
    if (scene.view) showLocus(cards, lines);
    root.ariaBusy = "false";
  }

  /** The locus stays as it is. */
  const switchTo = (id) =>
    change({
      contrast: id,
      kind: scene.kind.id,
      pick: scene.chosen && idOf(scene.chosen),
      at: scene.view && idOf(scene.view),
    });

  function move(shift, zoom) {
    const view = fromId(address.state.at) ?? scene.view;
    const [middle, half] = [middleOf(view) + shift * lengthOf(view), (zoom * lengthOf(view)) / 2];
    change(
      { at: idOf(fittedView({ chrom: view.chrom, start: middle - half, end: middle + half }, run)) },
      "moving",
    );
  }

  query.oninput = () => change({ q: query.value.trim(), ...FRESH }, "typing");
  // A search box would join the lines of a pasted list with spaces.
  query.onpaste = (event) => {
    event.preventDefault();
    const lines = event.clipboardData
      .getData("text")
      .split(/[\r\n]+/)
      .filter((line) => line.trim());
    query.setRangeText(lines.join("; "), query.selectionStart, query.selectionEnd, "end");
    query.oninput();
  };
  changedOnly.onchange = () => change({ changed: changedOnly.checked && "1", ...FRESH });
  allMaps.onchange = () => change({ maps: allMaps.checked ? "all" : "two" });
  matchBox.onchange = () => change({ unmatched: !matchBox.checked && "1" });
  contrast.onchange = () => switchTo(contrast.value);
  picture.onclick = ({ target }) =>
    target.feature && change({ kind: target.feature.kind, pick: idOf(target.feature), at: idOf(scene.view) });
  part(".elsewhere").onclick = ({ target }) => target.value && switchTo(target.value);
  part(".list thead").onclick = ({ target: { dataset } }) =>
    dataset.sorts && change({ sort: dataset.sorts === scene.sort ? `-${dataset.sorts}` : dataset.sorts });
  part(".list tbody").addEventListener("click", () => {
    // On a narrow screen, the locus lies below the list.
    if (part(".detail").offsetTop > part(".list").offsetTop) part("h4").scrollIntoView();
  });
  for (const tab of root.querySelectorAll("[data-kind]"))
    tab.onclick = () => change({ kind: tab.dataset.kind, ...FRESH });
  for (const button of root.querySelectorAll("[data-move]"))
    button.onclick = () => move(...button.dataset.move.split(" ").map(Number));
  const listName = () =>
    [scene.comparison.id, address.state.changed && "changed", scene.kind.id, query.value.trim().slice(0, 40)]
      .filter(Boolean)
      .join("_");
  part(".save-tsv").onclick = () => saveTable(listName(), savedColumns(scene), scene.found);
  part(".save-bed").onclick = () =>
    saveBed(listName(), sorted(scene.found, "locus", [...run.lengths.keys()]));
  part(".save-locus").onclick = () =>
    saveFigure(figureName(), [`${part("h4").textContent} · ${scene.comparison.title}`], picture.firstChild);
  part(".to-model").hidden = !document.querySelector(".viewer");
  onResize(picture, drawLocus);
  await address.follow(show);
};

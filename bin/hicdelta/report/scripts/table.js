// The list of features: sorted, and shown a page at a time.

const PAGE_ROWS = 13;
const USUAL_SORT = "padj";

/** `sort` is a column's name, with a minus before it for falling order. Unknown values come last. */
function sorted(rows, sort, chromosomes) {
  const order = new Map(chromosomes.map((chrom, index) => [chrom, index]));
  const keys = {
    locus: (row) => (order.get(row.chrom) ?? order.size) * 1e11 + row.start,
    effect: (row) => row.effect,
    padj: (row) => row.padj,
    change: (row) => (row.called ? row.change : null),
  };
  const [direction, column] = sort.startsWith("-") ? [-1, sort.slice(1)] : [1, sort];
  const key = Object.hasOwn(keys, column) ? keys[column] : keys[USUAL_SORT];
  const compare = (a, b) => (a === null) - (b === null) || direction * ((a > b) - (a < b));
  return [...rows].sort((a, b) => compare(key(a), key(b)));
}

/** Returns the function that shows a scene in the list. `choose(row)` is called when the reader picks one. */
function featureTable(root, choose) {
  const body = root.querySelector("tbody");
  const [previous, next] = root.querySelectorAll("[data-turns]");
  let [scene, page] = [null, 0];

  function line(row) {
    const names = row.name ? [megabases(row)] : scene.genesIn(row).slice(0, 6);
    const button = element(
      "button",
      { ariaPressed: String(row === scene.chosen) },
      row.name ?? megabases(row),
    );
    const cells = [decimal(row.effect), probability(row.padj), row.change].map((text) =>
      element("td", {}, text),
    );
    cells[2].style.color = colourOf(row);
    const head = element(
      "th",
      { scope: "row" },
      button,
      element("small", { hidden: !scene.hasGenes }, names.join(", ")),
    );
    return element("tr", { row, onclick: () => choose(row) }, head, ...cells);
  }

  function turnTo(number) {
    page = number;
    const [first, hadFocus] = [page * PAGE_ROWS, body.contains(document.activeElement)];
    const shown = scene.found.slice(first, first + PAGE_ROWS);
    body.replaceChildren(...shown.map(line));
    const count = `${grouped(first + 1)}–${grouped(first + shown.length)} of ${grouped(scene.found.length)}`;
    root.querySelector(".count").textContent = shown.length ? count : "None";
    previous.disabled = page === 0;
    next.disabled = first + PAGE_ROWS >= scene.found.length;
    if (hadFocus) body.querySelector("[aria-pressed=true]")?.focus({ preventScroll: true });
  }

  previous.onclick = () => turnTo(page - 1);
  next.onclick = () => turnTo(page + 1);
  let stepped = null; // keys can come faster than scenes
  body.onkeydown = (event) => {
    const from = stepped ?? event.target.closest("tr").row;
    const row = scene.found[scene.found.indexOf(from) + { ArrowDown: 1, ArrowUp: -1 }[event.key]];
    if (!row) return;
    event.preventDefault();
    stepped = row;
    choose(row, "stepping");
  };

  return (shown) => {
    const isResorted = scene && scene.sort !== shown.sort;
    [scene, stepped] = [shown, null];
    for (const button of root.querySelectorAll("[data-sorts]")) {
      const column = button.dataset.sorts;
      button.parentElement.ariaSort =
        { [column]: "ascending", [`-${column}`]: "descending" }[scene.sort] ?? null;
    }
    root.querySelector("[data-sorts=locus]").textContent = scene.kind.heading;
    root.querySelector("[data-sorts=effect]").textContent = effectName(scene);
    turnTo(isResorted ? 0 : Math.floor(Math.max(0, scene.found.indexOf(scene.chosen)) / PAGE_ROWS));
  };
}

/** The test across all conditions gives a size, with no sign. */
const effectName = ({ kind, comparison }) => (comparison.reference ? kind.effect : "Size");

function colourOf({ called, up, kind }) {
  if (!called) return palette.muted;
  if (up === null) return palette.other;
  const [rose, fell] = kind === "compartments" ? [palette.a, palette.b] : [palette.up, palette.down];
  return up ? rose : fell;
}

/** The columns of a saved list. */
function savedColumns({ comparison, kind, genesIn, hasGenes }) {
  const field = (name) => [name, (row) => row[name]];
  const anchors = [
    ["chrom1", "chrom"],
    ["start1", "start"],
    ["end1", "end1"],
    ["chrom2", "chrom"],
    ["start2", "start2"],
    ["end2", "end"],
  ];
  const place =
    kind.id === "loops"
      ? anchors.map(([name, own]) => [name, (row) => row[own]])
      : ["chrom", "start", "end"].map(field);
  const columns = [
    ...place,
    [comparison.reference ? kind.column : "effect", (row) => row.effect],
    ...["padj", "called", "change"].map(field),
  ];
  if (kind.id === "genes") columns.push(field("name"));
  else if (hasGenes) columns.push(["genes", (row) => genesIn(row).join(",") || null]);
  return Object.fromEntries([...columns, ["contrast", () => comparison.id || null]]);
}

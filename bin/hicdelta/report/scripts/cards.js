// What happened at a locus: a card for each feature there, with its score in every replicate.

const CARDS = { tads: 3, boundaries: 2, loops: 3, compartments: 1 }; // at most
const CARD_WIDTH = 200;

/** The chosen feature, then the best supported of each kind at the focus. Boundaries are the nearest. */
function featuresAt({ focus, nearby, chosen }) {
  const distance = (boundary) =>
    Math.min(...[focus.start, focus.end].map((edge) => Math.abs(middleOf(boundary) - edge)));
  const isAnchored = (loop) => anchorsOf(loop).some((anchor) => overlaps(anchor, focus));
  const there = (kind) => nearby[kind].filter((each) => overlaps(each, focus));
  const candidates = {
    tads: there("tads"),
    boundaries: [...nearby.boundaries].sort((a, b) => distance(a) - distance(b)),
    loops: there("loops").sort((a, b) => isAnchored(b) - isAnchored(a)),
    compartments: there("compartments"),
  };
  const others = Object.entries(CARDS).flatMap(([kind, most]) => candidates[kind].slice(0, most));
  return [...new Set([chosen, ...others])].filter((each) => each && each.kind in CARDS);
}

/** One line a condition, with a dot for each sample and a stroke at their mean. */
function scorePlot(scores, groups) {
  const lines = groups
    .map((group) => ({ ...group, dots: group.samples.filter(({ id }) => scores[id] != null) }))
    .filter(({ dots }) => dots.length);
  const values = lines.flatMap(({ dots }) => dots.map(({ id }) => scores[id]));
  if (!values.length) return "";
  // A least span keeps a trifling difference from looking large.
  const [middle, reach] = [
    (Math.max(...values) + Math.min(...values)) / 2,
    Math.max(0.25, (Math.max(...values) - Math.min(...values)) / 2),
  ];
  const [left, right, pitch] = [84, CARD_WIDTH - 14, 16];
  const x = (score) => left + ((score - middle + reach) / (2 * reach)) * (right - left);
  const parts = lines.flatMap(({ name, colour, dots }, index) => {
    const y = 8 + index * pitch;
    const mean = dots.reduce((sum, { id }) => sum + scores[id], 0) / dots.length;
    return [
      smallCaption(name.length > 14 ? `${name.slice(0, 6)}…${name.slice(-7)}` : name, 0, y + 3.5),
      shape("path", { d: `M${left} ${y}H${right}`, stroke: palette.missing }),
      shape("path", { d: `M${x(mean)} ${y - 6}v12`, stroke: palette.ink }),
      ...dots.map(({ id, name: sample }) =>
        shape(
          "circle",
          { cx: x(scores[id]), cy: y, r: 3.5, fill: colour, opacity: 0.8 },
          shape("title", {}, `${sample}: ${decimal(scores[id])}`),
        ),
      ),
    ];
  });
  const bottom = lines.length * pitch + 12;
  const ends = [middle - reach, middle + reach].map((score) =>
    smallCaption(decimal(score), x(score), bottom - 2, { "text-anchor": "middle" }),
  );
  return drawing(
    CARD_WIDTH,
    bottom,
    parts,
    ends,
    smallCaption("score", (left + right) / 2, bottom - 2, { "text-anchor": "middle" }),
  );
}

/** `scores` holds the feature's score by sample, or is null. */
function card(feature, scores, { kinds, allGroups, chosen }, choose) {
  const kind = kinds.find(({ id }) => id === feature.kind);
  const head = element(
    "button",
    { ariaPressed: String(feature === chosen), onclick: () => choose(feature) },
    element("b", {}, kind.heading),
    ` ${megabases(feature)}`,
  );
  const change = element("span", {}, feature.change);
  change.style.color = colourOf(feature);
  const figures =
    feature.padj === null
      ? ""
      : ` · ${decimal(feature.effect)} · adj.\u00a0p\u00a0${probability(feature.padj)}`;
  return element(
    "li",
    {},
    head,
    element("p", {}, change, figures),
    scores ? scorePlot(scores, allGroups) : "",
  );
}

const withEvidence = ({ effect, padj }) => `${decimal(effect)}, adjusted p ${probability(padj)}.`;

/** The expression of the genes that were searched for. */
function expressionFacts({ expression, chosen }) {
  const sentence = (gene) => `${gene.name}'s expression: log₂ fold change ${withEvidence(gene)}`;
  return expression
    .filter((gene) => gene !== chosen)
    .slice(0, 3)
    .map(sentence)
    .join(" ");
}

/** The chosen feature in words. */
function facts({ chosen, comparison, kinds }) {
  if (!chosen) return "";
  const kind = kinds.find(({ id }) => id === chosen.kind);
  if (chosen.called === null) return chosen.note;
  const meaning = chosen.called && kind.meanings[chosen.change] ? ` (${kind.meanings[chosen.change]})` : "";
  const figures = `${effectName({ kind, comparison })} ${withEvidence(chosen)}`;
  return `${comparison.title}: ${chosen.change}${meaning}. ${figures} ${chosen.note}`;
}

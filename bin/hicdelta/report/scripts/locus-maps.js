// The maps of the locus figure. Each row is { name, height, parts }, drawn from y = 0 down.

const RAMP_STEPS = 256;
const IMAGE_COLUMNS = devicePixelRatio > 1 ? 1400 : 900;

/** A function from a share of the way through some colours to a packed pixel, which is grey for NaN. */
function painter(colours) {
  const packed = (rgb) => new Uint32Array(Uint8Array.of(...rgb, 255).buffer)[0];
  const ramp = range(0, RAMP_STEPS).map((index) => packed(mixed(colours, index / (RAMP_STEPS - 1))));
  const masked = packed(channels(palette.missing));
  return (share) => ramp[Math.round(clamp(share, 0, 1) * (RAMP_STEPS - 1))] ?? masked;
}

/** A picture whose pixels are `pixelAt(column, row)`. */
function raster(columns, rows, pixelAt) {
  const canvas = element("canvas", { width: columns, height: rows });
  const image = new ImageData(columns, rows);
  const pixels = new Uint32Array(image.data.buffer);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) pixels[row * columns + column] = pixelAt(column, row);
  }
  canvas.getContext("2d", { willReadFrequently: true }).putImageData(image, 0, 0);
  return canvas.toDataURL();
}

/** Turns a band by 45 degrees, so that its diagonal lies along the genome. */
function turned(band, { step, first }, { view, width }, height, colours, [low, high]) {
  const rows = Math.max(1, Math.round((IMAGE_COLUMNS * height) / width));
  const [left, perColumn] = [view.start / step - first, lengthOf(view) / step / IMAGE_COLUMNS];
  const pixelOf = painter(colours);
  const [painted, masked] = [
    band.map((row) => row.map((value) => pixelOf((value - low) / (high - low)))),
    pixelOf(NaN),
  ];
  const href = raster(IMAGE_COLUMNS, rows, (column, row) => {
    const along = left + (column + 0.5) * perColumn;
    const up = (rows - row - 0.25) * perColumn;
    const one = Math.floor(along - up);
    return painted[one]?.[Math.floor(along + up) - one] ?? masked;
  });
  return shape("image", { href, width, height, preserveAspectRatio: "none" });
}

function colourBar(x, height, colours, title, ends) {
  const pixelOf = painter(colours);
  const href = raster(1, RAMP_STEPS, (_, row) => pixelOf(1 - row / (RAMP_STEPS - 1)));
  return [
    shape("image", { href, x, width: 7, height, preserveAspectRatio: "none" }),
    smallCaption(ends[1], x + 10, 8),
    smallCaption(ends[0], x + 10, height),
    smallCaption(title, 0, 0, {
      "text-anchor": "middle",
      transform: `translate(${x + 40} ${height / 2}) rotate(-90)`,
    }),
  ];
}

/** A TAD as its triangle, a loop as a ring at its dot, and others as the square of contacts across them. */
function outline(feature, { x }, height, style) {
  const attributes = { fill: "none", stroke: palette.ink, ...style };
  const [left, right] = [x(feature.start), x(feature.end)];
  if (feature.kind === "loops") {
    const [one, other] = anchorsOf(feature).map((anchor) => x(middleOf(anchor)));
    return shape("circle", {
      cx: (one + other) / 2,
      cy: height - (other - one) / 2,
      r: Math.max(6, x(feature.end1) - left + 3),
      ...attributes,
    });
  }
  const middle = (left + right) / 2;
  const corners = ["boundaries", "compartments"].includes(feature.kind)
    ? [middle - height, 0, middle, height, middle + height, 0]
    : [left, height, middle, height - (right - left) / 2, right, height];
  return shape("polyline", { points: corners.join(" "), ...attributes });
}

const anchorsOf = ({ chrom, start, end1, start2, end }) => [
  { chrom, start, end: end1 },
  { chrom, start: start2, end },
];

function mapRows(scene, axis) {
  const { maps, groups, comparison, chosen, coding } = scene;
  const drawn = groups.filter((group) => group.id in (maps?.expected ?? {}));
  if (!drawn.length) return groups.map((group) => domainRow(scene, group, axis)).filter(Boolean);
  const height = ((maps.depth - 1) * maps.step * axis.width) / lengthOf(axis.view) / 2;
  const loops = scene.nearby.loops.map((loop) =>
    outline(loop, axis, height, { "stroke-width": 0.6, opacity: 0.7 }),
  );
  const marked =
    chosen && chosen.kind !== "genes"
      ? [outline(chosen, axis, height, { "stroke-width": 1.6, "stroke-dasharray": "4 3" })]
      : [];
  const row = (name, band, colours, ends, lines, bar) => {
    const picture = shape(
      "svg",
      { width: axis.width, height },
      turned(band, maps, axis, height, colours, ends),
      lines,
      [...loops, ...marked].map((each) => each.cloneNode()),
    );
    return { name, height, parts: [picture, ...colourBar(axis.width + 6, height, colours, ...bar)] };
  };
  const cuts = atEqualDepth(
    maps,
    drawn.map((group) => group.id),
  );
  const [reference, target] = [comparison.reference, comparison.target].map((id) =>
    drawn.find((group) => group.id === id),
  );
  const isAroundTad = reference && scene.canMatch && !scene.unmatched && overlaps(chosen, axis.view);
  const tad = isAroundTad
    ? [chosen.start, chosen.end].map((place) => Math.round(place / maps.step) - maps.first)
    : null;
  const likeReference = ({ id }) => matched(cuts.get(reference.id), cuts.get(id), tad);
  const bands = drawn.map((group) => (tad ? likeReference(group) : cuts.get(group.id).values));
  const ends = colourRange(bands);
  const contacts = [
    coding.holds_counts ? "Contacts" : "Signal",
    ends.map((end) => String(Number(end.toPrecision(2)))),
  ];
  const rows = drawn.map((group, index) => {
    const own = scene.domains[group.id].map((each) => outline(each, axis, height, { "stroke-width": 0.7 }));
    return {
      ...row(
        group.name,
        bands[index].map((values) => values.map(Math.log10)),
        palette.contacts,
        ends.map(Math.log10),
        own,
        contacts,
      ),
      role: "map",
    };
  });
  if (reference && target) {
    const ratio = logRatio(cuts.get(reference.id).values, likeReference(target), coding.prior);
    const how = tad && axis.width > 500 ? ", matched across the TAD's ends" : "";
    const name = `${target.name} over ${reference.name}${how}`;
    rows.push({
      ...row(name, ratio, palette.diverging, [-1, 1], [], ["log₂ ratio", ["−1", "1"]]),
      role: "ratio",
    });
  }
  return rows;
}

/** Stands in for a map that is not in the page. */
function domainRow({ domains }, group, axis) {
  const height = 50;
  const lines = domains[group.id].map((tad) => outline(tad, axis, height, { stroke: group.colour }));
  return lines.length
    ? { name: `TADs of ${group.name}`, height, parts: [shape("svg", { width: axis.width, height }, lines)] }
    : null;
}

// Puts the maps and tracks of a view together from the tiles that tiles.py packed.

/** The diagonals that a view shows, in pixels of `step`. */
const depthOf = (view, step, coding) =>
  clamp(Math.round((lengthOf(view) * coding.depth_share) / step) + 1, 2, coding.diagonals);

/** Pixels at a view's upper left corner have their first end before it. */
function rowsOf(view, step, coding) {
  const first = Math.floor(view.start / step) - Math.ceil(depthOf(view, step, coding) / 2);
  return [Math.max(0, first), Math.ceil(view.end / step)];
}

/** The finest pixels that are deep enough and in the page. `isCoarser` says that finer ones are left out. */
async function mapsOf(key, view, coding) {
  const names = (step) => {
    const [first, stop] = rowsOf(view, step, coding);
    return range(Math.floor(first / coding.pixels), Math.ceil(stop / coding.pixels)).map(
      (index) => `${key}/tile/${view.chrom}/${step}/${index}`,
    );
  };
  const fitting = coding.steps.filter(
    (step) => step * coding.diagonals >= lengthOf(view) * coding.depth_share,
  );
  const step = fitting.find((each) => names(each).every(holds));
  if (!step) return null;
  const [first, stop] = rowsOf(view, step, coding);
  const tiles = await Promise.all(names(step).map((name) => unpack(name)));
  const tileOf = (pixel) => tiles[Math.floor(pixel / coding.pixels) - Math.floor(first / coding.pixels)];
  const depth = depthOf(view, step, coding);

  /** Balanced contacts as [row − first][diagonal], NaN where masked. */
  function band(group) {
    const usual = tiles[0].expected[group].map((contacts) => Math.log1p(contacts / coding.prior));
    return range(first, stop).map((row) => {
      const letters = tileOf(row).maps[group];
      return range(0, depth).map((diagonal) => {
        const code = letters.charCodeAt(
          diagonal * (letters.length / coding.diagonals) + (row % coding.pixels),
        );
        return code === coding.masked
          ? NaN
          : Math.max(0, coding.prior * Math.expm1(usual[diagonal] + (code - coding.middle) * coding.grain));
      });
    });
  }

  const track = (kind, name) =>
    range(first, stop).map((pixel) => tileOf(pixel).tracks[kind]?.[name]?.[pixel % coding.pixels] ?? null);
  const { expected, coverage } = tiles[0];
  return { step, first, depth, band, track, expected, coverage, isCoarser: step !== fitting[0] };
}

/** As `at_equal_depth` in maps.py: by group, { values, expected } at the depth of the shallowest map. */
function atEqualDepth(maps, groups) {
  const shallowest = Math.min(...groups.map((group) => maps.coverage[group] || Infinity));
  const cuts = groups.map((group) => {
    const scaled = (row) =>
      row.map((contacts) => contacts * (maps.coverage[group] ? shallowest / maps.coverage[group] : 1));
    return [group, { values: maps.band(group).map(scaled), expected: scaled(maps.expected[group]) }];
  });
  return new Map(cuts);
}

/** As `matched` in maps.py. `tad` is its first row and the one after its last, or null. */
function matched(reference, target, tad) {
  const values = target.values.map((row) =>
    row.map((contacts, d) => contacts * quotient(reference.expected[d], target.expected[d], 1)),
  );
  return tad ? onSurroundings(reference.values, values, tad) : values;
}

const quotient = (above, below, otherwise) => (above * below > 0 ? above / below : otherwise);

/** As `on_surroundings` in pictures.py, for bands. */
function onSurroundings(reference, target, [first, stop]) {
  const doubling = (d) => Math.floor(Math.log2(Math.max(d, 1)));
  const isInside = (bin) => first <= bin && bin < stop;
  const sums = range(0, doubling(target[0].length) + 1).map(() => ({ all: [0, 0], crossing: [0, 0] }));
  target.forEach((row, bin) =>
    row.forEach((contacts, d) => {
      if (Number.isNaN(contacts + reference[bin][d])) return;
      const { all, crossing } = sums[doubling(d)];
      for (const sum of isInside(bin) === isInside(bin + d) ? [all] : [all, crossing]) {
        sum[0] += reference[bin][d];
        sum[1] += contacts;
      }
    }),
  );
  const factors = sums.map(({ all, crossing }) => quotient(...crossing, quotient(...all, 1)));
  return target.map((row) => row.map((contacts, d) => contacts * factors[doubling(d)]));
}

/** As `log_ratio` in maps.py. */
const logRatio = (reference, target, prior) =>
  target.map((row, bin) =>
    row.map((contacts, d) => Math.log2((contacts + prior) / (reference[bin][d] + prior))),
  );

/** As `colour_range` in maps.py. */
function colourRange(bands) {
  const shown = Float64Array.from(
    bands
      .flat()
      .flatMap((row) => row.slice(1))
      .filter((contacts) => contacts > 0),
  ).sort();
  const [low, high] = shown.length
    ? [0.02, 0.995].map((share) => shown[Math.floor(share * (shown.length - 1))])
    : [1, 10];
  return [low, Math.max(high, low * Math.sqrt(10))];
}

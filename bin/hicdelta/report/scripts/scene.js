// From the address's state to all that the explorer shows: the list, the chosen feature and its locus.

const DRAWN_KINDS = ["tads", "boundaries", "loops", "compartments"];
const FEWEST_PIXELS = 24; // across a view
// Known to the search, even if no row has them.
const USUAL_WORDS =
  "changed stronger weaker up down strength-change pattern-change " +
  "loss gain split merge zoom complex lost gained";
const USUAL_MAPS = 4; // with more conditions, only the contrast's are shown at first

async function featuresOf(key, comparison, kind) {
  const prepare = (columns) => {
    const all = records(columns);
    for (const row of all) row.kind = kind;
    return { ...indexed(all), words: new Set([...new Set(columns.words), USUAL_WORDS].flatMap(wordsOf)) };
  };
  return (
    (await unpack(`${key}/rows/${comparison.id}/${kind}`, prepare)) ?? { ...indexed([]), words: new Set() }
  );
}

/** The feature at that place or, where contrasts have different features, the most like it. */
const counterpart = (features, place) => least(features.within(place), (each) => -likeness(each, place));

/** Moves a view onto its chromosome, and widens it to what can be drawn. */
function fittedView({ chrom, start, end }, { lengths, coding }) {
  const length = lengths.get(chrom);
  const width = Math.min(length, Math.max(end - start, FEWEST_PIXELS * coding.steps[0]));
  const first = clamp(Math.round((start + end - width) / 2), 0, length - Math.round(width));
  return { chrom, start: first, end: first + Math.round(width) };
}

/** A TAD or loop with as much again on each side; something small, with room for the TADs around it. */
function around(feature, run) {
  const flank = Math.max(
    lengthOf(feature),
    ["tads", "loops"].includes(feature.kind)
      ? 0
      : (run.coding.point_pixels * run.bin - lengthOf(feature)) / 2,
  );
  return { chrom: feature.chrom, start: feature.start - flank, end: feature.end + flank };
}

function viewOf(state, chosen, place, run) {
  const given = fromId(state.at);
  if (given && run.lengths.has(given.chrom)) return given;
  const isSpan =
    place && !place.name && !place.whole && lengthOf(place) >= FEWEST_PIXELS * run.coding.steps[0];
  if (isSpan && !state.pick) return place;
  if (!chosen || !run.lengths.has(chosen.chrom))
    return place && (place.whole || isSpan ? place : around(place, run));
  const view = around(chosen, run);
  return place?.name
    ? { ...view, start: Math.min(view.start, place.start), end: Math.max(view.end, place.end) }
    : view;
}

/** Why the list is empty or lacks a part of what was asked for. */
function remarks({ places, doubts, labels }, features, matches, found, kind, total) {
  const said = doubts.slice(0, 3);
  if (doubts.length > 3) said.push(`${doubts.length - 3} more parts of the search match nothing.`);
  if (matches.length && !found.length) {
    const which =
      matches.length === 1
        ? `the ${kind.noun} that matches was not`
        : `none of the ${grouped(matches.length)} that match was`;
    said.push(`Filtered out: ${which} called as changed. Untick “Changed only”.`);
  } else if (!found.length && (places.length || labels.length)) {
    const where = places.length
      ? ` at ${listed([...new Set(places.map((each) => each.name ?? exactly(each)))])}`
      : "";
    said.push(`No ${kind.noun}${labels.length ? " of that kind" : ""}${where} is in this list.`);
  }
  if (features.all.length < total)
    said.push(`The page holds the best supported ${grouped(features.all.length)} of ${grouped(total)}.`);
  return said.join(" ");
}

function listOf(state, features, kind, comparison, run) {
  const query = parseQuery(state.q ?? "", run, features.words);
  const matches = matching(features.all, query);
  const sort = state.sort ?? USUAL_SORT;
  const found = sorted(
    matches.filter((row) => row.called || !state.changed),
    sort,
    [...run.lengths.keys()],
  );
  return {
    query,
    sort,
    found,
    remark: remarks(query, features, matches, found, kind, comparison.totals[kind.id] ?? 0),
  };
}

/** What lies in the view. */
async function contentsOf(key, view, comparison, groups, run) {
  const [nearby, domains] = [{}, {}];
  for (const kind of DRAWN_KINDS) nearby[kind] = (await featuresOf(key, comparison, kind)).within(view);
  for (const { id } of groups) {
    const names = [`${key}/outlines/${id}/${comparison.id}`, `${key}/outlines/${id}`];
    domains[id] = (await unpackIntervals(names.find(holds))).within(view);
  }
  const maps = await mapsOf(key, view, run.coding);
  return {
    nearby,
    domains,
    maps,
    genes: run.genes.within(view),
    isOriented: run.oriented.includes(view.chrom),
  };
}

async function sceneOf(state, key, run) {
  const comparison = run.comparisons.find(({ id }) => id === state.contrast) ?? run.comparisons[0];
  const offered = run.kinds.filter(({ id }) => id in comparison.totals);
  const kind = offered.find(({ id }) => id === state.kind) ?? offered[0] ?? run.kinds[0];
  const features = await featuresOf(key, comparison, kind.id);
  const list = listOf(state, features, kind, comparison, run);
  const { places } = list.query;

  const picked = fromId(state.pick);
  const chosen = (picked ? counterpart(features, picked) : list.found[0]) ?? null;
  const anchor = chosen ?? (picked && run.lengths.has(picked.chrom) ? picked : null);
  const place = anchor ? places.find((each) => overlaps(each, anchor)) : places[0];
  const [firstChromosome, length] = [...run.lengths][0];
  const opening = state.q || features.all.length ? null : { chrom: firstChromosome, start: 0, end: length };
  const wanted = viewOf(state, anchor, place, run) ?? opening;
  const view = wanted && fittedView(wanted, run);
  const focus = place?.name ? place : (anchor ?? place ?? view);

  const pair = [comparison.reference, comparison.target].filter(Boolean);
  // A contrast may compare groups that are no conditions.
  const every = [...new Set([...run.conditions, ...pair])];
  const showsAll = !pair.length || (state.maps ? state.maps === "all" : every.length <= USUAL_MAPS);
  const withIds = (ids) => ids.map((id) => run.groups.find((group) => group.id === id));
  const [groups, allGroups] = [showsAll ? every : pair, every].map(withIds);
  const asked = new Set([...places, chosen].map((each) => each?.name).filter(Boolean));
  const genesIn = (row) => {
    const parts = row.kind === "loops" ? anchorsOf(row) : [row];
    return [...new Set(parts.flatMap(run.genes.within).map((gene) => gene.name))].sort(
      (a, b) => asked.has(b) - asked.has(a),
    );
  };
  const contents = view ? await contentsOf(key, view, comparison, groups, run) : {};
  const expression = view
    ? (await featuresOf(key, comparison, "genes")).within(view).filter((gene) => asked.has(gene.name))
    : [];
  const canMatch = run.matchesTads && pair.length > 0 && chosen?.kind === "tads";
  const { kinds, coding, signals } = run;
  const shared = { kinds, coding, signals, allGroups, hasGenes: !run.withoutGenes };
  return {
    ...shared,
    ...list,
    ...contents,
    comparison,
    offered,
    kind,
    chosen,
    view,
    focus,
    groups,
    showsAll,
    asked,
    genesIn,
    expression,
    canMatch,
    unmatched: canMatch && Boolean(state.unmatched),
  };
}

// Stretches of the genome: objects with chrom, start and end.

const overlaps = (one, other) => one.chrom === other.chrom && one.start < other.end && other.start < one.end;
const lengthOf = ({ start, end }) => end - start;
const middleOf = ({ start, end }) => (start + end) / 2;
const idOf = ({ chrom, start, end }) => `${chrom}:${start}-${end}`;

function fromId(id) {
  const [, chrom, start, end] = id?.match(/^(.+):(\d+)-(\d+)$/) ?? [];
  return chrom ? { chrom, start: Number(start), end: Number(end) } : null;
}

/** What two overlapping stretches share, over what they span. */
function likeness(one, other) {
  const shared = Math.min(one.end, other.end) - Math.max(one.start, other.start);
  return shared / (lengthOf(one) + lengthOf(other) - shared);
}

/** `all` holds the intervals in their order, and `within` finds those that overlap a locus. */
function indexed(all) {
  const byChromosome = new Map();
  for (const interval of all) {
    if (!byChromosome.has(interval.chrom)) byChromosome.set(interval.chrom, []);
    byChromosome.get(interval.chrom).push(interval);
  }
  return {
    all,
    within: (locus) => (byChromosome.get(locus.chrom) ?? []).filter((each) => overlaps(each, locus)),
  };
}

/** The intervals packed under a name; none if the page does not hold them. */
const unpackIntervals = async (name) =>
  (await unpack(name, (columns) => indexed(records(columns)))) ?? indexed([]);

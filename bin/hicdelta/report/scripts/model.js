// Paints a chromosome as beads on a string, one bead a bin, on a plain canvas that needs no WebGL.

const START_VIEW = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const WHITE = [255, 255, 255];
const BLACK = [0, 0, 0];

/** Adds each bin's `place`, centred and within the unit sphere. */
function fitted(bins) {
  const middle = (values) => (Math.min(...values) + Math.max(...values)) / 2;
  const centre = ["x", "y", "z"].map((axis) => middle(bins.map((bin) => bin[axis])));
  const places = bins.map(({ x, y, z }) => [x - centre[0], y - centre[1], z - centre[2]]);
  const radius = Math.max(...places.map((place) => Math.hypot(...place))) || 1;
  return bins.map((bin, index) => ({ ...bin, place: places[index].map((value) => value / radius) }));
}

/** Turns the view about the screen's vertical and horizontal axes. */
function rotated([x, y, z], across, down) {
  const turn = (one, other, angle) =>
    one.map((value, k) => value * Math.cos(angle) + other[k] * Math.sin(angle));
  const [right, forward] = [turn(x, z, across), turn(z, x, -across)];
  return [right, turn(y, forward, down), turn(forward, y, -down)];
}

/** Far beads first, and paler; lit ones last. `style(bead)` gives its colour and whether it is lit. */
function paint(canvas, beads, view, zoom, style) {
  const ratio = Math.max(devicePixelRatio, 2);
  [canvas.width, canvas.height] = [canvas.clientWidth * ratio, canvas.clientHeight * ratio];
  const pen = canvas.getContext("2d");
  const tall = Math.max(0.6, ...beads.map(({ place }) => Math.abs(place[1])));
  const scale = 0.45 * zoom * Math.min(canvas.width, canvas.height / tall);
  const size = (scale / Math.sqrt(zoom)) * Math.min(0.04, 0.42 / Math.sqrt(beads.length));
  const seen = beads.map((bead) => {
    const [x, y, depth] = view.map((axis) => axis.reduce((sum, value, k) => sum + value * bead.place[k], 0));
    return { x: x * scale, y: y * scale, depth, start: bead.start, end: bead.end, ...style(bead) };
  });
  seen.forEach((bead, index) => (bead.neighbours = [seen[index - 1], seen[index + 1]].filter(Boolean)));
  pen.translate(canvas.width / 2, canvas.height / 2);
  for (const { x, y, depth, start, end, colour, lit, neighbours } of seen.sort(
    (a, b) => a.lit - b.lit || a.depth - b.depth,
  )) {
    const body = lit ? channels(palette.lit) : blend(colour, WHITE, 0.16 * (1 - depth));
    const radius = size * (1 + 0.2 * depth) * (lit ? 1.5 : 1);
    for (const other of neighbours) {
      const adjacent = other.start === end || other.end === start; // a thread crosses bins that have no place
      Object.assign(pen, {
        strokeStyle: `rgb(${blend(body, BLACK, 0.12)})`,
        lineWidth: adjacent ? 0.6 * size : ratio / 2,
      });
      pen.beginPath();
      pen.moveTo(x, y);
      pen.lineTo((x + other.x) / 2, (y + other.y) / 2);
      pen.stroke();
    }
    const shading = pen.createRadialGradient(x - radius / 3, y - radius / 3, 0, x, y, radius);
    shading.addColorStop(0, `rgb(${blend(body, WHITE, 0.5)})`);
    shading.addColorStop(0.55, `rgb(${body})`);
    shading.addColorStop(1, `rgb(${blend(body, BLACK, 0.3)})`);
    Object.assign(pen, { fillStyle: shading, strokeStyle: palette.ink, lineWidth: ratio });
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
    if (lit) pen.stroke();
  }
}

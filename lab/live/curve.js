// The learning curve, with a dot and the trip's time for each arrival, and a mark for each change.

import { byId, clamp, counted, draw, fitToPanel, plain, run, tripTime } from "dom.js";

const svg = byId("curve");
const [LEFT, TOP] = [50, 72];
const SMOOTHED_STEPS = 100;
const FEWEST_STEPS = 20;
const FIRST_SPAN = 600;
const LETTER_WIDTH = 9.5;
const LABEL_GAP = 9;

// Each point holds totals since the start; see curve.py.
export function toCurve({ fields, points }) {
  const named = points.map((point) =>
    Object.fromEntries(fields.map((name, at) => [name, point[at]])),
  );
  const latest = named.at(-1);
  const updating = latest.updates > 0 || (run.stretches[0].learns && latest.step < FEWEST_STEPS);
  const lines = updating
    ? ["reward", "surprise"].map((name) => runningMean(named, name, "updates", SMOOTHED_STEPS))
    : [runningMean(named, "light", "step", 1)];
  return { lines, updating };
}

function runningMean(points, name, count, shortest) {
  const smoothing = Math.max(shortest, points.at(-1)[count] / 40);
  const means = [];
  let from = 0;
  points.forEach((point, index) => {
    while (point[count] - points[from + 1]?.[count] >= smoothing) from += 1;
    const steps = point[count] - points[from][count];
    // A mean of the first few steps would be mostly noise, and would set the scale.
    if (steps < Math.min(smoothing, FEWEST_STEPS) || point[count] === points[index - 1][count])
      return;
    means.push({ step: point.step, mean: (point[name] - points[from][name]) / steps });
  });
  return { name, means };
}

// `trips` and `marks` hold pairs that begin with a step.
export function showCurve(curve, trips, marks, now) {
  const { width, height } = fitToPanel(svg);
  const [right, bottom] = [width - 18, height - (marks.length ? 42 : 24)];
  svg.replaceChildren();
  byId("curve-title").classList.toggle("updating", curve.updating);

  const doublings = Math.max(0, Math.ceil(Math.log2(now / FIRST_SPAN)));
  const span = Math.max(
    1,
    run.recording ? run.lastStep : Math.min(run.lastStep, FIRST_SPAN * 2 ** doublings),
  );
  const means = curve.lines.flatMap((line) => line.means.map((point) => point.mean));
  const [low, high] = [Math.min(0, ...means), Math.max(0.1, ...means)];
  const x = (step) => LEFT + ((right - LEFT) * step) / span;
  const y = (mean) => bottom - ((bottom - TOP) * (mean - low)) / (high - low);

  draw(svg, "path", { d: `M${LEFT} ${TOP}V${bottom}M${LEFT} ${y(0)}H${right}`, class: "axis" });
  for (const tick of [0, ...[low, high].filter((end) => Math.abs(y(end) - y(0)) > 18)])
    draw(svg, "text", { x: LEFT - 5, y: y(tick), class: "quiet end" }, tick && plain(tick));
  draw(svg, "text", { x: LEFT, y: height - 12, class: "quiet" }, "start");
  draw(svg, "text", { x: right, y: height - 12, class: "quiet end" }, `step ${counted(span)}`);

  for (const line of curve.lines) {
    const past = line.means.filter((point) => point.step <= now);
    const points = past.map((point) => [x(point.step), y(point.mean)]);
    if (points.length) drawLine(line.name, points, y(0));
  }
  if (curve.updating && !svg.querySelector(".line")) {
    const middle = { x: (LEFT + right) / 2, y: (TOP + bottom) / 2, class: "quiet middle" };
    draw(svg, "text", middle, `It begins after ${FEWEST_STEPS} updates`);
  }
  drawTrips(trips, x, width);
  const past = marks.filter(([step]) => step <= now).map(([step, label]) => [x(step), label]);
  drawMarks(past, bottom, width);
}

function drawLine(name, points, zero) {
  const d = `M${points.join("L")}`;
  const [cx, cy] = points.at(-1);
  draw(svg, "path", { d: `${d}V${zero}H${points[0][0]}Z`, class: `area ${name}` });
  draw(svg, "path", { d, class: `line ${name}` });
  draw(svg, "circle", { cx, cy, r: 6, class: `now ${name}` });
}

// Where a label that belongs at `x` begins and ends, inside the panel.
function extent(text, x, width) {
  const half = (text.length * LETTER_WIDTH) / 2;
  const middle = clamp(x, half + 6, width - half - 6);
  return { text, middle, from: middle - half, to: middle + half + LABEL_GAP };
}

// The first and the latest trip get their time, and so do those between that have room for it.
function drawTrips(trips, x, width) {
  const labels = [];
  let lastDot = -Infinity;
  const label = ([step, seconds]) => {
    const box = extent(tripTime(seconds), x(step), width);
    if (labels.some((other) => box.from < other.to && other.from < box.to)) return;
    labels.push(box);
    draw(svg, "text", { x: box.middle, y: TOP - 27, class: "seconds middle" }, box.text);
  };
  if (trips.length) label(trips.at(-1));
  for (const trip of trips) {
    if (x(trip[0]) - lastDot < 6) continue;
    lastDot = x(trip[0]);
    draw(svg, "circle", { cx: lastDot, cy: TOP - 10, r: 5, class: "arrival" });
    label(trip);
  }
}

// Marks whose labels would overlap share one, such as "swap ×3".
function drawMarks(marks, bottom, width) {
  const groups = [];
  for (const mark of marks) {
    let group = labelled([mark], width);
    while (groups.length && groups.at(-1).to > group.from)
      group = labelled([...groups.pop().marks, ...group.marks], width);
    groups.push(group);
  }
  for (const { marks, middle, text } of groups) {
    const d = marks.map(([x]) => `M${x} ${TOP}V${bottom + 2}`).join("");
    draw(svg, "path", { d, class: "mark" });
    draw(svg, "text", { x: middle, y: bottom + 12, class: "mark middle" }, text);
  }
}

function labelled(marks, width) {
  const counts = new Map();
  for (const [, label] of marks) counts.set(label, (counts.get(label) ?? 0) + 1);
  const parts = [...counts].map(([label, count]) => (count > 1 ? `${label} ×${count}` : label));
  const text = parts.length > 3 ? `${marks.length} changes` : parts.join(", ");
  return { marks, ...extent(text, (marks[0][0] + marks.at(-1)[0]) / 2, width) };
}

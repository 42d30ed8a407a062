// From the readings, through the weights, to the actions' values.

import { all, byId, draw, largest, plain, run, set, signClass, signed, write } from "dom.js";

const WHY = { best: "its best guess", explored: "exploring", manual: "your choice" };
const STRAIGHT = "M0 13V-12M-8-4L0-13L8-4";
const CURVE_LEFT = "M9 13V4Q9-5 0-5H-11M-4-12L-12-5L-4 2";
const SPIN_LEFT = "M-9 7A11.5 11.5 0 1 0-10-5M-12-13L-11-4L-2-5";
const STAND = "M-8-8H8V8H-8Z";
const [readings, labels, tiles] = [".reading", ".weight", ".action"].map(all);
const inputCount = run.inputs.length;

// An icon follows from the wheels, mirrored for a move to the right or backwards.
run.wheels.forEach(([left, right], action) => {
  const [ahead, turn] = [Math.sign(left + right), Math.sign(right - left)];
  const d = turn ? (ahead ? CURVE_LEFT : SPIN_LEFT) : ahead ? STRAIGHT : STAND;
  const transform = `scale(${turn * (ahead || 1) || 1} ${ahead || 1})`;
  draw(tiles[action].querySelector("svg"), "path", { d, transform });
});

const links = labels.map((_, place) => {
  const from = ((place % inputCount) + 0.5) / inputCount;
  const to = (Math.floor(place / inputCount) + 0.04 + 0.92 * from) / run.actions.length;
  return draw(byId("links"), "path", { d: `M0 ${from}C.5 ${from} .5 ${to} 1 ${to}` });
});

// The first weights are so small that three decimals would hide their changes.
export const weightDecimals = (weights) => (largest(weights, 0) < 0.01 ? 4 : 3);

// `choice` is the latest step on which an action was chosen, `old` holds the weights before the
// update if they are known, and `steps` set the bars' scale.
export function showNetwork(reading, weights, choice, update, old, steps) {
  readings.forEach((number, sensor) => {
    write(number, plain(reading?.[sensor], 0));
    number.parentNode.style.setProperty("--level", `${reading?.[sensor] ?? 0}%`);
  });
  document.body.classList.toggle("weightless", !weights);
  write(byId("values-heading"), weights ? "Q-value" : choice?.values ? "its rating" : "");
  const changed = (place) => update && old && weights[place] !== old[place];
  const judged = (update ?? choice)?.action;
  const taught = (place) => changed(place) || Math.floor(place / inputCount) === judged;
  if (weights) showWeights(weights, taught);
  const values = steps.slice(-60).flatMap((step) => step.values ?? []);
  showActions(choice, update, largest(values, 0.02));
}

function showWeights(weights, taught) {
  // A floor under the scale lets the class see the links grow from nothing.
  const [scale, decimals] = [largest(weights, 0.5), weightDecimals(weights)];
  weights.forEach((weight, place) => {
    const [sign, style] = [signClass(weight, decimals), `--share: ${Math.abs(weight) / scale}`];
    const lit = taught(place) ? "taught" : "";
    set(links[place], { class: `link ${sign} ${lit}`, style });
    write(set(labels[place], { class: `weight ${sign}`, style }), signed(weight, decimals));
  });
}

function showActions(choice, update, scale) {
  tiles.forEach((tile, action) => {
    const [chosen, judged] = [choice?.action === action, update?.action === action];
    const worth = choice?.values?.[action];
    const classes = ["action", chosen && `chosen ${choice.kind}`, judged && "judged"];
    set(tile, { class: classes.filter(Boolean).join(" ") });
    write(tile.querySelector(".why"), chosen ? WHY[choice.kind] : judged ? "being judged" : "");
    write(tile.querySelector(".value"), choice?.values ? signed(worth) : "");
    const style = `transform: scaleX(${worth / scale || 0})`;
    set(tile.querySelector("i"), { class: signClass(worth, 9), style });
  });
}

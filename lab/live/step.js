// One step, from the columns of steps.csv. What does not apply to it is null.

import { run } from "dom.js";

// `cell(name)` gives a column's text, or its number with NaN for an empty cell.
export function toStep(cell) {
  const numbers = (names) => {
    const found = names.map(cell);
    return found.some(Number.isNaN) ? null : found;
  };
  const [inputs, credit] = [numbers(run.groups.inputs), numbers(run.groups.credit)];
  const action = Number.isNaN(cell("action")) ? null : cell("action");
  const phase = cell("phase");
  const chosenBy = phase === "manual" ? "manual" : cell("explored") ? "explored" : "best";
  return {
    number: cell("step"),
    time: cell("time"),
    score: cell("score"),
    phase,
    event: cell("event"),
    action,
    kind: action === null ? "manoeuvre" : chosenBy,
    reading: numbers(run.groups.reading),
    values: numbers(run.groups.values),
    weights: numbers(run.groups.weights),
    pose: numbers(run.groups.pose),
    walker: numbers(["walker_x", "walker_y"]),
    update: inputs &&
      credit && {
        inputs,
        credit,
        reward: cell("reward"),
        target: cell("target"),
        prediction: cell("prediction"),
        alpha: cell("alpha"),
        action: credit.indexOf(Math.max(...credit)),
        age: cell("age"),
      },
  };
}

// The reward, and the Widrow-Hoff update with this step's numbers in it.

import { add, all, byId, counted, plain, run, signClass, signed, write } from "dom.js";
import { weightDecimals } from "network.js";

const SURPRISE = 0.005; // smaller errors show as 0.00
const ROWS = Math.min(run.inputs.length, 4);
const SOME_LEFT_OUT = run.inputs.length > ROWS;
// After these events, the step before holds the weights of another learner, or may do.
const BREAKS = ["forgot", "restored", "paused"];
const [inputCells, changeCells, oldCells, newCells] = ["inputs", "changes", "old", "new"].map(
  (id) => Array.from({ length: ROWS }, () => add(byId(id), "span")),
);
byId("equation").style.setProperty("--rows", ROWS);
if (SOME_LEFT_OUT) write(byId("inputs-caption"), "largest inputs");
let sharesCredit = false;

// `step` made the update, `before` came just before it, and `judgedStep` is the number of the one
// that it is about. `excuse` says why nothing is being learned now, if that is so.
export function showUpdate(step, before, judgedStep, excuse) {
  const update = step?.update;
  byId("reward-box").className = signClass(update?.reward);
  write(byId("reward"), signed(update?.reward));

  const { credit, action, target, prediction, alpha } = update ?? {};
  const share = credit?.[action];
  const error = target - prediction;
  sharesCredit ||= Boolean(update) && share !== 1;
  for (const part of all(".credit")) part.hidden = !sharesCredit;
  write(byId("alpha"), plain(alpha, alpha < 0.1 ? 3 : 2));
  write(byId("target"), plain(target));
  write(byId("prediction"), plain(prediction));
  write(byId("error"), signed(error));
  write(byId("credit"), plain(share));
  showWeightChanges(step, before, alpha * error * share);
  write(byId("judged"), update ? judgement(step, judgedStep, Boolean(excuse)) : "");
  write(byId("verdict"), excuse || verdict(error, step, run.actions[action]));
}

function showWeightChanges(step, before, factor) {
  const { inputs = [], action } = step?.update ?? {};
  const decimals = weightDecimals(step?.weights ?? []);
  const rounded = (weight) => Number(weight?.toFixed(decimals));
  const followsOn = step && before?.number === step.number - 1 && !BREAKS.includes(step.event);
  const bySize = [...run.inputs.keys()].sort((a, b) => Math.abs(inputs[b]) - Math.abs(inputs[a]));
  const shown = bySize.slice(0, ROWS).sort((a, b) => a - b);
  shown.forEach((input, row) => {
    const place = action * run.inputs.length + input;
    const [now, exact] = [step?.weights?.[place], factor * inputs[input]];
    const old = (followsOn && before.weights ? before.weights[place] : now - exact) ?? NaN;
    // Rounded so that the sum comes out, unless this learner moves its weights by another rule.
    const obeysRule = Math.abs(now - old - exact) < 2 * 10 ** -decimals;
    const change = obeysRule ? rounded(now) - rounded(old) : exact;
    inputCells[row].dataset.name = SOME_LEFT_OUT ? `${input + 1}: ` : "";
    write(inputCells[row], plain(inputs[input]));
    changeCells[row].className = signClass(change, decimals);
    write(changeCells[row], signed(change, decimals));
    write(oldCells[row], signed(old, decimals));
    write(newCells[row], signed(now, decimals));
  });
}

function judgement({ number, action, update }, judgedStep, past) {
  const opening = `Step ${counted(number)} ${past ? "judged" : "judges"}`;
  const name = `“${run.actions[update.action]}”`;
  if (judgedStep < number)
    return `${opening} step ${counted(judgedStep)}, in which it took ${name}`;
  if (action !== update.action) return `${opening} an earlier step, in which it took ${name}`;
  return judgedStep === number ? `${opening} its own action, ${name}` : `${opening} ${name}`;
}

function verdict(error, { update, weights }, action) {
  if (weights && !update.inputs.some(Boolean)) return "Every input is 0, so no weight changes";
  if (Math.abs(error) < SURPRISE) return `As it expected of “${action}”: little to change`;
  return error > 0
    ? `Better than it expected: “${action}” gains value`
    : `Worse than it expected: “${action}” loses value`;
}

// The reward, and the Widrow-Hoff update with this step's numbers in it.

import { add, all, byId, counted, plain, run, signClass, signed, write } from "dom.js";
import { weightDecimals } from "network.js";

const SURPRISE = 0.005; // smaller errors show as 0.00
const ROWS = Math.min(run.inputs.length, 4);
const SOME_LEFT_OUT = run.inputs.length > ROWS;
const NAMES = ["target", "prediction", "error"];
// Of a student's own update, only the action's value before and after it is known.
const OWN_NAMES = ["value after", "value before", "difference"];
const [inputCells, changeCells, oldCells, newCells] = ["inputs", "changes", "old", "new"].map(
  (id) => Array.from({ length: ROWS }, () => add(byId(id), "span")),
);
byId("equation").style.setProperty("--rows", ROWS);
if (SOME_LEFT_OUT) write(byId("inputs-caption"), "largest inputs");
// Another rule often agrees with Widrow-Hoff for a step, and the panel should not blink.
const STEPS_A_RULE_STAYS = 100;
let [sharesCredit, otherRuleAt] = [false, NaN];

// `step` made the update, from the `old` weights if they are known, and `judgedStep` is the number
// of the step that it is about. `excuse` says why nothing is being learned now, if that is so.
export function showUpdate(step, old, judgedStep, excuse) {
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
  const names = alpha === 0 ? OWN_NAMES : NAMES;
  NAMES.forEach((id, place) => write(byId(`${id}-name`), names[place]));
  const obeysRule = showWeightChanges(step, old, alpha * error * share);
  if (update && (!obeysRule || alpha === 0)) otherRuleAt = step.number;
  const isOtherRule = Math.abs(step?.number - otherRuleAt) < STEPS_A_RULE_STAYS;
  const isWeightless = document.body.matches(".weightless");
  byId("equation").classList.toggle("other-rule", isOtherRule || isWeightless);
  write(byId("judged"), update ? judgement(step, judgedStep, Boolean(excuse)) : "");
  write(byId("verdict"), excuse || verdict(error, step, old));
}

// Returns whether the changes are those that the Widrow-Hoff rule gives.
function showWeightChanges(step, before, factor) {
  const { inputs = [], action, alpha } = step?.update ?? {};
  const decimals = weightDecimals(step?.weights ?? []);
  const rounded = (weight) => Number(weight?.toFixed(decimals));
  const bySize = [...run.inputs.keys()].sort((a, b) => Math.abs(inputs[b]) - Math.abs(inputs[a]));
  const shown = bySize.slice(0, ROWS).sort((a, b) => a - b);
  const misses = shown.map((input, row) => {
    const place = action * run.inputs.length + input;
    const [now, exact] = [step?.weights?.[place], factor * inputs[input]];
    const old = before?.[place] ?? (alpha ? now - exact : NaN);
    const change = rounded(now) - rounded(old); // so that the sum comes out
    inputCells[row].dataset.name = SOME_LEFT_OUT ? `${input + 1}: ` : "";
    write(inputCells[row], plain(inputs[input]));
    changeCells[row].className = signClass(change, decimals);
    write(changeCells[row], signed(change, decimals));
    write(oldCells[row], signed(old, decimals));
    write(newCells[row], signed(now, decimals));
    return Math.abs(now - old - exact) - 0.02 * Math.abs(exact);
  });
  return misses.every((miss) => miss < 2 * 10 ** -decimals);
}

function judgement({ number, action, update }, judgedStep, past) {
  const opening = `Step ${counted(number)} ${past ? "judged" : "judges"}`;
  const name = `“${run.actions[update.action]}”`;
  if (judgedStep < number)
    return `${opening} step ${counted(judgedStep)}, in which it took ${name}`;
  if (action !== update.action) return `${opening} an earlier step, in which it took ${name}`;
  return judgedStep === number ? `${opening} its own action, ${name}` : `${opening} ${name}`;
}

function verdict(error, { update, weights }, old) {
  const action = run.actions[update.action];
  if (update.alpha === 0 && old) {
    const count = weights.filter((weight, place) => weight !== old[place]).length;
    return `Your update changed ${count || "no"} weight${count === 1 ? "" : "s"}`;
  }
  if (update.alpha === 0) return `Your update moved the value of “${action}” by ${signed(error)}`;
  if (weights && !update.inputs.some(Boolean)) return "Every input is 0, so no weight changes";
  if (Math.abs(error) < SURPRISE) return `As it expected of “${action}”: little to change`;
  return error > 0
    ? `Better than it expected: “${action}” gains value`
    : `Worse than it expected: “${action}” loses value`;
}

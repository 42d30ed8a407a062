// Shows a moment of a run in all panels. The live page and replays both come through here.

import { showCurve } from "curve.js";
import { all, byId, counted, onButton, run, set, signed, tripTime, write } from "dom.js";
import { showNetwork } from "network.js";
import { RoomView } from "room.js";
import { showTrips } from "trips.js";
import { showUpdate } from "update.js";

export const room = new RoomView();

const { doing, events, goal } = run.task;
// In these phases the learner makes no choice. What stands before a comma is the headline.
const SET_MOVES = { fault: "Trouble, so this step is lost", ...doing };
const setMove = (step) => SET_MOVES[step.phase] ?? "Driving set moves";
const CHANGES_BY_HAND = ["forgot", "restored", "weight set", "paused"];
const STEPS_A_MISHAP_STAYS = 12;
const STEPS_AN_UPDATE_STAYS = 20;
let moment = null;
let frame = 0;

export const stretchAt = (number) =>
  run.stretches.findLast((stretch) => stretch.firstStep < number) ?? run.stretches[0];

// A moment has `steps` (the recent ones, oldest first), `curve`, `trips`, `marks`, and whether it
// stands `still`. It may have `headline`, `pose`, `walker`, and `freshWeights` for a learner that
// has yet to take a step with them.
export function show(next) {
  moment = next;
  frame ||= requestAnimationFrame(paint);
}

function paint() {
  frame = 0;
  const number = moment.steps.at(-1)?.number ?? run.stretches[0].firstStep;
  const stretch = stretchAt(number);
  const steps = moment.steps.filter((step) => step.number > stretch.firstStep);
  const trips = moment.trips.filter(([step]) => step <= number);
  // The times of a simulated robot must not pass for those of the physical one after it.
  const tripsHere = trips.filter(([step]) => step > stretch.firstStepHere);
  const [headline, tone] = moment.headline ?? headlineOf(steps, stretch, trips);
  write(set(byId("headline"), { class: tone ?? "" }), headline);
  write(byId("subject"), stretch.subject);
  write(byId("step"), counted(number));
  if (goal) {
    write(byId("arrivals"), `${counted(trips.length)}×`);
    write(byId("trip"), tripsHere.length ? tripTime(tripsHere.at(-1)[1]) : "–");
  } else write(byId("score"), signed(meanScore(steps.slice(-100))));

  showLearner(steps);
  showCurve(moment.curve, trips, moment.marks ?? [], number);
  byId("room-panel").hidden = !stretch.room;
  byId("trips-panel").hidden = Boolean(stretch.room || !goal);
  const pose = moment.pose ?? steps.findLast((step) => step.pose)?.pose;
  if (!stretch.room) showTrips(tripsHere);
  else if (pose) room.show(stretch.room, pose, moment.walker ?? steps.at(-1)?.walker, steps);
}

function meanScore(steps) {
  const scores = steps.map((step) => step.score).filter(Number.isFinite);
  return scores.reduce((sum, score) => sum + score, 0) / scores.length;
}

function showLearner(steps) {
  const latest = steps.at(-1);
  const choice = moment.freshWeights ? null : steps.findLast((step) => step.action !== null);
  const known = moment.freshWeights ?? latest?.weights;
  const weights = known?.length ? known : null;
  // Some learners update only every few steps, and the panel should not blink.
  const oldest = choice ? choice.number - STEPS_AN_UPDATE_STAYS : Infinity;
  const place = steps.findLastIndex((step) => step.update && step.number > oldest);
  const updated = steps[place];
  const resting = Boolean(latest) && latest.action === null;
  const repeated = moment.still && updated && updated !== latest;
  document.body.classList.toggle("resting", resting);
  document.body.classList.toggle("stale", Boolean(resting || repeated));
  const excuse = excuseFor(latest, choice, updated, repeated);
  const old = updated && weightsBefore(updated, steps[place - 1]);
  showNetwork(latest?.reading, weights, choice, excuse ? null : updated?.update, old, steps);
  showUpdate(updated, old, updated && judgedStep(steps, place), excuse);
}

// Unknown where a person may have changed them between the two steps.
function weightsBefore(step, before) {
  const followsOn = before?.number === step.number - 1 && !CHANGES_BY_HAND.includes(step.event);
  return step.freshWeights ?? (followsOn ? before.weights : null);
}

// An update's age counts only the steps on which an action was chosen.
function judgedStep(steps, place) {
  const { age } = steps[place].update;
  if (Number.isNaN(age)) return NaN; // a log of format 1
  const choices = steps.slice(0, place + 1).filter((step) => step.action !== null);
  return choices.at(-1 - age)?.number ?? NaN;
}

// An event stays for as long as the set moves that it caused. A mishap stays for a moment anyway.
function headlineOf(steps, stretch, trips) {
  const latest = steps.at(-1);
  if (latest.phase === "fault") return ["Trouble: trying again", "trouble"];
  if (latest.phase === "manual") return ["Driven by hand"];
  const choice = steps.findLast((step) => step.action !== null)?.number;
  const { event, number } = steps.findLast((step) => step.event in events) ?? {};
  const isRecent = event !== goal?.[0] && latest.number - number < STEPS_A_MISHAP_STAYS;
  if (number >= choice || (isRecent && latest.action !== null)) {
    if (event !== goal?.[0]) return [`It ${events[event]}`, "trouble"];
    const isTrue = trips.at(-1)?.[0] === number;
    return isTrue ? [`It ${events[event]}`, "arrived"] : ["It only thinks it arrived", "trouble"];
  }
  if (latest.action === null) return [setMove(latest).split(",")[0]];
  if (latest.phase === "seek") return ["Using what it learned"];
  return [stretch.learns ? "Learning" : "Driving, not learning"];
}

function excuseFor(latest, choice, updated, repeated) {
  if (latest?.action === null) return `No update. ${setMove(latest)}`;
  if (run.mode === "seek") return "No update: the weights are frozen";
  if (!choice) return "It will compare what it gets with what it expects";
  if (stretchAt(latest.number).learns && !moment.curve.updating)
    return "This learner does not show its updates";
  return updated && !repeated ? "" : `No update in step ${counted(latest.number)}`;
}

const speedButtons = all("#speeds button");

export function onSpeed(choose) {
  for (const button of speedButtons) button.onclick = () => choose(Number(button.value));
}

export function showSpeed(speed) {
  for (const button of speedButtons)
    set(button, { "aria-pressed": Number(button.value) === speed });
}

onButton("theme", "t", () => document.documentElement.classList.toggle("dark"));
onButton("zoom", "z", () => {
  room.toggleZoom();
  if (moment) show(moment);
});
// A long notice changes the panels' size too.
new ResizeObserver(() => moment && show(moment)).observe(document.querySelector("main"));
matchMedia("print").onchange = () => moment && paint();

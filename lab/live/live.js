// The live page: steps come in over a socket, and commands go out.

import { offer, offerRun } from "after.js";
import { toCurve } from "curve.js";
import { all, byId, focusedButton, onButton, onKey, run, set, write } from "dom.js";
import { driveByKeys } from "keys.js";
import { moveLightByHand } from "lamp.js";
import { ask, notify, setUsualNotice } from "notice.js";
import { listen, send } from "socket.js";
import { toStep } from "step.js";
import { onSpeed, show, showSpeed } from "view.js";

const ENDINGS = {
  finished: ["Finished"],
  stopped: ["Stopped"],
  failed: ["Ended early", "trouble"],
  lost: ["Connection lost", "trouble"],
};
const LOST = "This page can no longer stop the robot. Reload it, or press Ctrl-C in the terminal.";
const KEYS = "Hold ↑ to go forward, ← or → to spin, both to curve, or the number of an action.";
const LAMP = "Drag the lamp, or press L and move it with the arrow keys.";
const TORCH = "Move the mouse or a finger over the room to hold the torch yourself.";
const WEIGHT = "Click a weight to set it by hand.";
const SWAPPED = "The motor cables are swapped. Nobody told the robot.";
const FIELD_KEYS = { Enter: "Set", Escape: "Cancel" };
const [stretch] = run.stretches;
const hasLight = stretch.room?.layers.lamp.length > 0;
const HINT = hasLight ? (stretch.room.hand ? TORCH : LAMP) : "";
const places = new Map(run.columns.map((name, place) => [name, place]));

let steps = [];
let trips = [];
let curve = null;
let status = {};

const standing = () => Boolean(status.paused && !status.by_hand);
const ready = () => standing() && !steps.length;

function parse(row) {
  const cells = row.split(",");
  return toStep((name) => {
    const text = cells[places.get(name)];
    return name === "phase" || name === "event" ? text : parseFloat(text);
  });
}

function receive(news) {
  const before = { swapped: news.status.swapped, ...status };
  status = news.status;
  if (news.curve) {
    const fresh = news.rows.map(parse);
    if (fresh[0]?.number === before.number + 1) fresh[0].freshWeights = before.freshWeights;
    steps = [...steps, ...fresh].slice(-run.recentSteps);
    trips = trips.concat(news.trips);
    curve = toCurve(news.curve);
  }
  announceChanges(before);
  showControls();
  const { freshWeights, pose, walker, marks } = status;
  const still = standing() || Boolean(status.ending);
  if (curve)
    show({ steps, curve, trips, marks, freshWeights, pose, walker, still, headline: headline() });
}

function announceChanges(before) {
  const hint = run.hasWeights ? `${HINT} ${WEIGHT}` : HINT;
  setUsualNotice(status.driving ? KEYS : status.warning || hint, Boolean(status.warning));
  if (status.swapped !== before.swapped)
    notify(status.swapped ? SWAPPED : "The cables are the right way round again.");
  if (status.notice !== before.notice) notify(status.notice, 15000);
  if (status.ending) showEnding(status.ending);
  if (String(status.question) !== String(before.question) || status.ending)
    ask(status.question?.[0], status.question?.[1], (answer) => send("answer", { answer }));
}

function showEnding(ending) {
  notify(ending.text, Infinity);
  const after = byId("after");
  after.hidden = !run.inLesson || ending.how === "lost";
  after.replaceChildren();
  if (ending.run) offerRun(after, ending);
  offer(after, "Start again", "learn");
  offer(after, "Start page", "home");
}

function headline() {
  if (status.ending) return ENDINGS[status.ending.how];
  if (!status.started) return ["Starting"];
  if (status.by_hand && !status.driving) return ["Driven in another tab"];
  if (status.by_hand) return [stretch.learns ? "You drive, it learns" : "You drive"];
  if (status.paused) return [steps.length ? "Paused" : "Ready"];
  return steps.length ? null : ["Starting"];
}

function showControls() {
  write(byId("pause").firstChild, standing() ? (steps.length ? "Go on" : "Start") : "Pause");
  byId("pause").classList.toggle("waiting", standing());
  showSpaceHint();
  const switches = { explore: status.exploring, drive: status.driving, swap: status.swapped };
  for (const [id, on] of Object.entries(switches))
    if (byId(id)) set(byId(id), { "aria-pressed": on ?? true });
  showSpeed(status.speed);
  byId("room").classList.toggle("draggable", hasLight && !status.ending);
  byId("undo").hidden = !status.can_undo || Boolean(status.ending);
  for (const button of all(".weight, #speeds button, footer > button:not(#theme, #help)"))
    button.disabled = Boolean(status.ending || status.question);
  byId("stop").disabled = Boolean(status.ending);
}

// The space bar always stops a robot that may move. While it stands, the focus comes first.
function spaceButton() {
  if (!(standing() || status.ending)) return byId("stop");
  return focusedButton() ?? byId(ready() ? "pause" : "stop");
}

function showSpaceHint() {
  byId("stop").classList.toggle("not-on-space", spaceButton() !== byId("stop"));
}

// The answer is on another button, so that a double click or a held key is not one.
function askToForget() {
  ask("Forget everything that it has learned?", ["Keep it", "Yes, forget"], (answer) => {
    ask();
    if (answer === "Keep it") return;
    send("forget");
    notify("It has forgotten everything.");
  });
}

function askForWeight(button, place) {
  const [action, input] = [Math.floor(place / run.inputs.length), place % run.inputs.length];
  const field = byId("new-weight");
  const question = `The weight from “${run.inputs[input]}” to “${run.actions[action]}”:`;
  const answer = (chosen) => {
    if (chosen === "Set" && !field.reportValidity()) return;
    ask();
    if (chosen === "Set") send("set weight", { action, input, value: field.valueAsNumber });
  };
  ask(question, ["Set", "Cancel"], answer);
  field.onkeydown = ({ key }) => {
    if (key in FIELD_KEYS) answer(FIELD_KEYS[key]);
  };
  field.hidden = false;
  field.value = Number(button.textContent.replace("−", "-"));
  field.focus();
  field.select();
}

if (hasLight) moveLightByHand(() => !status.driving);
listen(receive, () => {
  byId("after").hidden = true;
  if (!status.ending) receive({ status: { ...status, ending: { how: "lost", text: LOST } } });
});
onKey(" ", (event) => event.repeat || spaceButton().click());
for (const change of ["focusin", "focusout"]) addEventListener(change, showSpaceHint);
byId("after").addEventListener("click", ({ target }) => {
  if (target.matches("button")) notify("One moment…", Infinity);
});
onButton("stop", null, () => send("stop"));
onButton("pause", "p", () => send(standing() ? "resume" : "pause"));
onButton("single", "s", () => send("step"));
onButton("explore", "e", () => send(status.exploring ? "exploit" : "explore"));
onButton("drive", "d", () => send(status.driving ? "release" : "take"));
onButton("swap", null, () => send("swap"));
onButton("forget", null, askToForget);
onButton("undo", null, (event) => {
  if (event.detail > 1) return; // this button appears where "Yes, forget" was just clicked
  send("undo forget");
  notify("It has the weights from before the last Forget again.");
});
all(".weight").forEach((button, place) => (button.onclick = () => askForWeight(button, place)));
onSpeed((speed) => send("speed", { speed }));
driveByKeys(() => status.driving);

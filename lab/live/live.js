// The live page: steps come in over a socket, and commands go out.

import { toCurve } from "curve.js";
import { all, byId, focusedButton, onButton, onKey, run, set, write } from "dom.js";
import { driveByKeys } from "keys.js";
import { LampMover } from "lamp.js";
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
const SWAPPED = "The motor cables are swapped. Nobody told the robot.";
const [stretch] = run.stretches;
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
    steps = [...steps, ...news.rows.map(parse)].slice(-run.recentSteps);
    trips = trips.concat(news.trips);
    curve = toCurve(news.curve);
  }
  announceChanges(before);
  showControls();
  lampMover?.follow(status.pose?.slice(3), !status.ending);
  const { freshWeights, pose, walker, marks } = status;
  const still = standing() || Boolean(status.ending);
  if (curve)
    show({ steps, curve, trips, marks, freshWeights, pose, walker, still, headline: headline() });
}

function announceChanges(before) {
  setUsualNotice(status.driving ? KEYS : stretch.room ? LAMP : "");
  if (status.swapped !== before.swapped)
    notify(status.swapped ? SWAPPED : "The cables are the right way round again.");
  if (status.notice !== before.notice) notify(status.notice, 15000);
  if (status.ending) notify(status.ending.text, Infinity);
  if (String(status.question) !== String(before.question) || status.ending)
    ask(status.question?.[0], status.question?.[1], (answer) => send("answer", { answer }));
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
  byId("undo").hidden = !status.can_undo || Boolean(status.ending);
  for (const button of all("#stop, footer button:not(#theme, #help)"))
    button.disabled = Boolean(status.ending);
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

const lampMover = stretch.room && new LampMover(() => !status.driving);
listen(receive, () => {
  if (!status.ending) receive({ status: { ...status, ending: { how: "lost", text: LOST } } });
});
onKey(" ", (event) => event.repeat || spaceButton().click());
for (const change of ["focusin", "focusout"]) addEventListener(change, showSpaceHint);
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
onSpeed((speed) => send("speed", { speed }));
driveByKeys(() => status.driving);

// The start page. The server holds what is picked, and sends whatever has changed.

import { offer, offerRun } from "after.js";
import { add, all, byId, plain, set, write } from "dom.js";
import { setUsualNotice } from "notice.js";
import { listen, send } from "socket.js";

const ENDED = "Lightseeker has ended. To go on, type this again: lightseeker start";
const FINE = "No problems found while standing still.";
const state = {};

function receive(news) {
  Object.assign(state, news);
  if (news.offers) showOffers();
  if (news.offers || news.picked) showPicks();
  if (news.readings) showReadings();
  if (news.runs) showRuns();
  const { findings, starting, error } = state;
  setUsualNotice(error ?? "", Boolean(error));
  const text = findings === "" ? FINE : (findings ?? "Looking…");
  write(set(byId("findings"), { class: findings ? "trouble" : "" }), text);
  write(byId("start"), starting ? "Starting…" : "Start");
  byId("start").disabled = starting || !state.offers;
}

function showOffers() {
  for (const [part, labels] of Object.entries(state.offers)) {
    byId(part).replaceChildren();
    for (const [name, label] of Object.entries(labels))
      if (part === "learner") add(byId(part), "option", label).value = name;
      else offer(byId(part), label, "pick", { part, name }).value = name;
  }
  byId("plug-in").hidden = byId("robot").children.length > 2;
}

function showPicks() {
  const { picked } = state;
  byId("learner").value = picked.learner;
  for (const button of all(".choices button"))
    set(button, { "aria-pressed": picked[button.parentNode.id] === button.value });
  for (const part of all("[data-task]"))
    part.toggleAttribute("hidden", !part.dataset.task.split(" ").includes(picked.task));
}

function showReadings() {
  byId("sensors").replaceChildren();
  for (const reading of state.readings) {
    const tile = set(add(byId("sensors"), "div"), { class: "sensor", style: `--level: ${reading}%` });
    add(tile, "span", plain(reading, 0)).className = "reading";
  }
}

function showRuns() {
  byId("earlier").hidden = !state.runs.length;
  byId("runs").replaceChildren();
  for (const run of state.runs) {
    const row = add(byId("runs"), "div");
    const text = add(row, "p", run.verdict);
    text.prepend(add(text, "b", run.title));
    offerRun(row, run);
  }
}

listen(receive, () => receive({ error: ENDED, offers: null }));
byId("start").onclick = () => send("learn");
byId("learner").onchange = ({ target }) => send("pick", { part: "learner", name: target.value });

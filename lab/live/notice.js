// The row under the header: a question, or else news for a while, or else the page's usual text.

import { add, byId, write } from "dom.js";

let [usual, news, question] = ["", "", ""];
let [timer, isUrgent] = [0, false];

function paint() {
  write(byId("notice"), question || news || usual);
  byId("notice-bar").className = question ? "question" : news || isUrgent ? "news" : "";
}

export function setUsualNotice(text, urgent) {
  [usual, isUrgent] = [text, urgent];
  paint();
}

export function notify(text, milliseconds = 5000) {
  clearTimeout(timer);
  news = text;
  paint();
  if (text && Number.isFinite(milliseconds)) timer = setTimeout(() => notify(""), milliseconds);
}

// Each answer is a button, and the first gets the focus if the keyboard had it.
export function ask(text = "", answers = [], choose = null) {
  const byKeyboard = document.activeElement.matches("button");
  question = text;
  byId("new-weight").hidden = true;
  byId("answers").replaceChildren();
  for (const answer of answers) add(byId("answers"), "button", answer).onclick = () => choose(answer);
  if (byKeyboard) byId("answers").firstChild?.focus();
  paint();
}

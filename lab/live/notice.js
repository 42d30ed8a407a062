// The row under the header: a question, or else news for a while, or else the page's usual text.

import { add, byId, write } from "dom.js";

let [usual, news, question] = ["", "", ""];
let timer = 0;

function paint() {
  write(byId("notice"), question || news || usual);
  byId("notice-bar").className = question ? "question" : news ? "news" : "";
}

export function setUsualNotice(text) {
  usual = text;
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
  byId("answers").replaceChildren();
  for (const answer of answers) add(byId("answers"), "button", answer).onclick = () => choose(answer);
  if (byKeyboard) byId("answers").firstChild?.focus();
  paint();
}

// Small helpers for the page. Text only ever goes in through textContent.

export const byId = (id) => document.getElementById(id);
export const all = (selector) => [...document.querySelectorAll(selector)];
export const run = JSON.parse(byId("run").textContent);

export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export function draw(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.textContent = text;
  return parent.appendChild(set(element, attributes));
}

export function add(parent, tag, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
}

// A drawing's units are sixteenths of a rem, so its text is as large as the text around it.
export function fitToPanel(svg) {
  const unit = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
  const box = svg.getBoundingClientRect();
  const [width, height] = [box.width, box.height].map((length) => Math.round(length / unit));
  set(svg, { viewBox: `0 0 ${width} ${height}` });
  return { width, height };
}

export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
export const largest = (numbers, atLeast) =>
  numbers.reduce((most, number) => Math.max(most, Math.abs(number)), atLeast);
export const counted = (number) => number.toLocaleString("en");

export function signClass(value, decimals = 2) {
  const shown = Math.round(Math.abs(value) * 10 ** decimals);
  return shown ? (value > 0 ? "plus" : "minus") : "zero";
}

// Larger numbers give up decimals, so that they keep their width.
export function plain(value, decimals = 2) {
  if (!Number.isFinite(value)) return "–";
  const size = Math.abs(value);
  const spare = Math.max(0, decimals - Math.floor(Math.log10(Math.max(1, size))));
  const digits = size < 1e4 ? size.toFixed(spare) : size.toExponential(0).replace("+", "");
  return value < 0 && Number(digits) ? `−${digits}` : digits;
}

export function signed(value, decimals = 2) {
  const text = plain(value, decimals);
  return Number(text) > 0 ? `+${text}` : text;
}

// A trip that a person drove has no time.
export const tripTime = (seconds) =>
  seconds === null ? "by hand" : `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;

// Calls `action` for a key, unless it is part of one of the browser's own shortcuts.
export function onKey(key, action) {
  addEventListener("keydown", (event) => {
    if (event.key.toLowerCase() !== key || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key !== " " && event.target.type === "number") return; // typing a weight
    event.preventDefault();
    action(event);
  });
}

export function onButton(id, key, action) {
  const button = byId(id);
  if (!button) return;
  button.addEventListener("click", action);
  if (key) onKey(key, (event) => event.repeat || button.click());
}

// Firefox presses the focused button when the space bar comes up.
addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
// Only the keyboard leaves a button in focus, so the space bar never repeats a mouse click.
addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur(), true);

export const focusedButton = () => document.activeElement?.closest("button:enabled");

const darkness = matchMedia("(prefers-color-scheme: dark)");
darkness.onchange = () => document.documentElement.classList.toggle("dark", darkness.matches);
darkness.onchange();

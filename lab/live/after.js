// What can be done with a saved run, on the start page and after Stop.

import { add } from "dom.js";
import { send } from "socket.js";

export function offer(parent, text, command, details) {
  return Object.assign(add(parent, "button", text), { onclick: () => send(command, details) });
}

// `learned` is the run that its weights were learned in, if that is known.
export function offerRun(parent, { run, learned }) {
  const link = (text, kind, more) => {
    const href = `${kind}?${new URLSearchParams({ run })}`;
    Object.assign(add(parent, "a", text), { href, className: "button" }, more);
  };
  if (learned) offer(parent, "Go on", "go on", { run: learned });
  if (learned) offer(parent, "Try it frozen", "try frozen", { run: learned });
  link("Report", "report", { target: "_blank" });
  link("Save hand-in", "zip", { download: `${run.split(/[\\/]/).at(-1)}.zip` });
}

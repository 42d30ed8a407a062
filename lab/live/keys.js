// Driving by keyboard. The robot moves only while a key is down and this page keeps saying so.

import { run } from "dom.js";
import { send } from "socket.js";

const RENEW_MILLISECONDS = 80;
const held = new Map(); // from each key's place on the keyboard to what it says

function action() {
  for (const code of held.keys()) {
    const digit = Number(/^(?:Digit|Numpad)(\d)$/.exec(code)?.[1]);
    if (digit >= 1 && digit <= run.actions.length) return digit - 1;
  }
  const down = (arrow) => Number([...held.values()].includes(`Arrow${arrow}`));
  const [ahead, turn] = [down("Up") - down("Down"), down("Left") - down("Right")];
  return nearestAction(ahead - turn, ahead + turn);
}

// The action whose wheels turn most like this, if there is one that is similar at all.
function nearestAction(left, right) {
  const likeness = run.wheels.map(
    (wheels) =>
      (wheels[0] * left + wheels[1] * right) / Math.hypot(...wheels) / Math.hypot(left, right) || 0,
  );
  const best = Math.max(...likeness);
  return best > 0.5 ? likeness.indexOf(best) : null;
}

export function driveByKeys(isDriving) {
  const renew = () => isDriving() && send("drive", { action: action() });
  addEventListener("keydown", (event) => {
    // With the Command key down, macOS never reports that the other key came up.
    if (event.metaKey) held.clear();
    else held.set(event.code, event.key);
    if (isDriving() && event.key.startsWith("Arrow")) event.preventDefault();
    if (!event.repeat) renew();
  });
  addEventListener("keyup", (event) => {
    held.delete(event.code);
    renew();
  });
  // A key that comes up in another window is never reported either.
  addEventListener("blur", () => {
    held.clear();
    renew();
  });
  document.addEventListener(
    "visibilitychange",
    () => document.hidden && isDriving() && send("pause"),
  );
  setInterval(renew, RENEW_MILLISECONDS);
}

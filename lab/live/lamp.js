// Moves the simulated lamp or torch, by pointer or by keyboard.

import { clamp, onKey, run, set } from "dom.js";
import { send } from "socket.js";
import { room } from "view.js";

const METRES_A_PRESS = 0.1;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export function moveLightByHand(arrowsAreFree) {
  const { svg } = room;
  const { width, depth, hand } = run.stretches[0].room;
  // Only the first finger counts, so a palm or a second finger neither takes nor drops the light.
  const counts = (event) => event.isPrimary && svg.matches(".draggable");
  const drag = (event) => {
    const [across, up] = room.placeOf(event);
    const [x, y] = [clamp(across, -width / 2, width / 2), clamp(up, -depth / 2, depth / 2)];
    send("lamp", { x, y });
    room.holdLamp([x, y]);
  };
  const letGo = () => {
    room.holdLamp(null);
    if (hand) send("let go");
  };
  // Pressing anywhere on the floor brings the lamp there, which is easy on a whiteboard too.
  svg.onpointerdown = (event) => {
    if (event.button || !counts(event)) return;
    svg.setPointerCapture(event.pointerId);
    drag(event);
  };
  // A torch follows the pointer with no press. When that leaves, the simulated hand takes it back.
  svg.onpointermove = (event) => {
    if (counts(event) && (hand || svg.hasPointerCapture(event.pointerId))) drag(event);
  };
  svg[hand ? "onpointerleave" : "onlostpointercapture"] = (event) => event.isPrimary && letGo();
  svg.onblur = letGo;
  // Only the keyboard gives it the focus, and a finger that rests opens no menu.
  svg.onmousedown = svg.oncontextmenu = (event) => event.preventDefault();
  svg.onkeydown = (event) => {
    const way = ARROWS[event.key];
    if (!way || !arrowsAreFree()) return;
    event.preventDefault();
    send("nudge", { x: METRES_A_PRESS * way[0], y: METRES_A_PRESS * way[1] });
  };
  set(svg, { tabindex: 0, role: "application", "aria-label": "The arrow keys move the light" });
  onKey("l", () => svg.focus());
}

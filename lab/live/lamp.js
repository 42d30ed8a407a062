// Moves the simulated lamp or torch, by pointer or by keyboard.

import { clamp, onKey, run, set } from "dom.js";
import { send } from "socket.js";
import { room } from "view.js";

const METRES_A_PRESS = 0.1;
const SETTLE_MILLISECONDS = 1500;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export class LampMover {
  #place = [0, 0];
  #movedAt = -Infinity;
  #reported = null;
  #enabled = false;

  constructor(arrowsAreFree) {
    const { svg } = room;
    const { width, depth, hand } = run.stretches[0].room;
    const move = (x, y) => {
      this.#place = [clamp(x, -width / 2, width / 2), clamp(y, -depth / 2, depth / 2)];
      this.#movedAt = performance.now();
      send("lamp", { x: this.#place[0], y: this.#place[1] });
      return this.#place;
    };
    // Pressing anywhere on the floor brings the lamp there, which is easy on a whiteboard too.
    const drag = (event) => room.holdLamp(move(...room.placeOf(event)));
    svg.onpointerdown = (event) => {
      if (event.button || !this.#enabled) return;
      svg.setPointerCapture(event.pointerId);
      drag(event);
    };
    // A torch follows the pointer with no press. When that leaves, the simulated hand takes it back.
    const follows = (event) => (hand && this.#enabled) || svg.hasPointerCapture(event.pointerId);
    svg.onpointermove = (event) => follows(event) && drag(event);
    svg.onlostpointercapture = () => hand || room.holdLamp(null);
    svg.onpointerleave = svg.onblur = () => {
      room.holdLamp(null);
      if (hand) send("let go");
    };
    svg.onmousedown = (event) => event.preventDefault(); // only the keyboard gives it the focus
    svg.onkeydown = (event) => {
      const way = ARROWS[event.key];
      if (!way || !this.#enabled || !arrowsAreFree()) return;
      event.preventDefault();
      // Just after a move, the reported place may still be the one from before it.
      const settled = performance.now() - this.#movedAt > SETTLE_MILLISECONDS;
      const from = (settled && this.#reported) || this.#place;
      move(...from.map((metres, axis) => metres + METRES_A_PRESS * way[axis]));
    };
    set(svg, { tabindex: 0, role: "application", "aria-label": "The arrow keys move the light" });
    onKey("l", () => svg.focus());
  }

  follow(place, enabled) {
    this.#reported = place;
    this.#enabled = room.svg.classList.toggle("draggable", enabled);
  }
}

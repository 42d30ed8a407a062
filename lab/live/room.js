// Paints the simulated room from the layers of sim/scenery.py, and moves the ones that move.

import { Camera } from "camera.js";
import { byId, clamp, draw, fitToPanel, run, set } from "dom.js";

const METRE = 190; // in the drawing's units
const FADES = [0.25, 0.45, 0.7, 1];
const KINDS = ["manoeuvre", "best", "explored", "manual"];
const FRAME = 22; // around the view. Captions stand in it, so they never cover anything
const TITLE = 30;
const WIDEST_WHOLE_ROOM = 6.5; // metres
const SMALLEST_SCALE = 0.7; // of the robot and the lamp, so that the back row can see them

const place = (x, y) => [x * METRE, -y * METRE].map((units) => Number(units.toFixed(1)));
const movedTo = (x, y) => `translate(${place(x, y).map((units) => `${units}px`)})`;

function paint(parent, shapes, id) {
  const layer = draw(parent, "g", id && { id });
  for (const [kind, corners, fill, opacity] of shapes) {
    const points = corners.map((corner) => place(...corner)).join(" ");
    draw(layer, "polygon", { class: kind, points, fill, opacity });
  }
  return layer;
}

export class RoomView {
  svg = byId("room");
  #drawn = {};
  #heading = 0;
  #held = null;
  #tape = null; // the corners of a line on the floor
  #aimedAt = [0, 0];
  #zoomed = null; // as the user has chosen

  toggleZoom() {
    this.#zoomed = !this.camera;
    this.#drawn = {};
  }

  #build(room, width, height) {
    const { layers } = room;
    this.#drawn = { room, width, height };
    this.#tape = Object.values(layers).flat().find(([kind]) => kind === "tape")?.[1];
    this.svg.replaceChildren();
    const title = draw(this.svg, "svg", { width: width - 116 }); // it cuts a long name off
    draw(title, "text", { x: 14, y: 18, class: "heading" }, `Simulated: ${room.name}`);
    byId("room-panel").querySelector("li.around").hidden = !layers.around.length;

    // The view follows the robot, unless there are things in the room that it would leave out.
    const fits = Math.max(room.width, room.depth) <= WIDEST_WHOLE_ROOM;
    const busy = layers.things.some(([kind]) => ["furniture", "person"].includes(kind));
    const whole = fits && !(this.#zoomed ?? !busy);
    set(byId("zoom"), { "aria-pressed": !whole }).hidden = !fits;
    const outer = [width - 16, height - TITLE - 2];
    const edge = layers.around.length ? FRAME : 0;
    const [w, h] = outer.map((length) => length - 2 * edge);
    const scale = whole ? Math.min(w / room.width, h / room.depth) / METRE : 1;
    this.view = whole ? [room.width, room.depth].map((metres) => metres * METRE * scale) : [w, h];
    this.camera = whole ? null : new Camera();

    const picture = centred(this.svg, width / 2, TITLE + 2 + outer[1] / 2, outer);
    paint(picture, layers.around);
    const inner = centred(picture, 0, 0, this.view);
    draw(inner, "rect", { x: "-50%", y: "-50%", width: "100%", height: "100%", class: "outside" });
    this.world = draw(inner, "g", { id: "world" });
    this.captions = draw(picture, "g", { id: "captions" });
    const walls = paint(this.world, layers.floor).firstChild.getAttribute("points");
    draw(draw(this.world, "clipPath", { id: "walls" }), "polygon", { points: walls });
    const inside = draw(this.world, "g", { "clip-path": "url(#walls)" });
    this.glow = paint(inside, layers.glow);
    paint(inside, layers.things);
    this.trails = FADES.map((opacity) =>
      KINDS.map((kind) => draw(inside, "path", { class: `trail ${kind}`, opacity })),
    );
    this.lamp = paint(this.world, layers.lamp, "lamp");
    this.robot = draw(this.world, "g", { id: "robot" });
    this.beams = [...paint(this.robot, layers.beams).children];
    paint(this.robot, layers.robot);
    this.walker = paint(this.world, layers.walker, "walker");
    this.#look(0, 0, scale);
  }

  show(room, pose, walker, steps) {
    const { width, height } = fitToPanel(this.svg);
    const drawn = this.#drawn;
    if (room !== drawn.room || width !== drawn.width || height !== drawn.height)
      this.#build(room, width, height);
    const [x, y, heading, ...lamp] = pose;
    if (this.camera && !this.#held)
      this.#follow([pose, ...(this.#tape ?? [lamp]), ...steps.map((step) => step.pose ?? pose)]);
    this.#aimedAt = room.hand ? [x, y] : [0, 0];
    this.#showLamp(this.#held ?? lamp);
    // The shorter way round, so that the drawing does not spin back at half a turn.
    const turn = heading - this.#heading;
    this.#heading += Math.atan2(Math.sin(turn), Math.cos(turn));
    const turned = `rotate(${-this.#heading}rad) scale(${this.enlarged})`;
    this.robot.style.transform = `${movedTo(x, y)} ${turned}`;
    if (walker) this.walker.style.transform = movedTo(...walker);
    const latest = steps.at(-1);
    set(this.robot, { class: latest?.kind ?? "" });
    this.beams.forEach((beam, index) => {
      const level = clamp(latest?.reading?.[index] ?? 0, 0, 100) / 100;
      set(beam, { opacity: 0.12 + 0.75 * Math.sqrt(level) });
    });
    this.#showTrail(steps);
  }

  // While the lamp is dragged, it stays under the pointer and the view stands still.
  holdLamp(where) {
    this.#held = where;
    if (where) this.#showLamp(where);
  }

  placeOf(event) {
    const point = new DOMPoint(event.clientX, event.clientY);
    const { x, y } = point.matrixTransform(this.world.getScreenCTM().inverse());
    return [x / METRE, -y / METRE];
  }

  #follow(points) {
    const { camera } = this;
    this.world.classList.toggle("gliding", camera.size > 0);
    camera.follow(points);
    this.#look(camera.x, camera.y, Math.min(...this.view) / camera.size / METRE);
  }

  // Each window is named in the frame, on its wall's side and as near to it as the frame goes.
  #look(x, y, scale) {
    this.enlarged = Math.max(1, SMALLEST_SCALE / scale);
    this.world.style.transform = `scale(${scale}) ${movedTo(-x, -y)}`;
    this.world.style.setProperty("--enlarged", this.enlarged);
    this.captions.replaceChildren();
    for (const [kind, corners, , , label] of this.#drawn.room.layers.things) {
      if (kind !== "window") continue;
      const middle = [0, 1].map((axis) => (corners[0][axis] + corners[2][axis]) / 2);
      const upright = Math.abs(middle[0]) > this.#drawn.room.width / 2 - 0.01;
      const half = 8 + 4.4 * label.length;
      const at = place(middle[0] - x, middle[1] - y).map((units, axis) => {
        const reach = this.view[axis] / 2;
        if (upright === Boolean(axis)) return clamp(units * scale, half - reach, reach - half);
        return Math.sign(place(...middle)[axis]) * (reach + FRAME / 2);
      });
      const transform = `translate(${at}) rotate(${upright ? -90 : 0})`;
      const caption = draw(this.captions, "g", { transform, class: "caption" });
      draw(caption, "rect", { x: -half, y: -FRAME / 2, width: 2 * half, height: FRAME, rx: 5 });
      draw(caption, "text", { class: "middle" }, label);
    }
  }

  #showLamp([x, y]) {
    const [toX, toY] = this.#aimedAt;
    const aim = this.#drawn.room.aim ?? Math.PI + Math.atan2(y - toY, x - toX);
    const transform = `translate(${place(x, y)}) rotate(${(-180 / Math.PI) * aim})`;
    set(this.glow, { transform });
    set(this.lamp, { transform: `${transform} scale(${this.enlarged})` });
  }

  #showTrail(steps) {
    const paths = FADES.map(() => KINDS.map(() => ({ d: "", end: -1 })));
    steps.forEach((step, index) => {
      const before = steps[index - 1];
      if (!step.pose || !before?.pose || before.number !== step.number - 1) return;
      const age = Math.floor(((steps.length - 1 - index) / run.recentSteps) * FADES.length);
      const path = paths[FADES.length - 1 - age][KINDS.indexOf(step.kind)];
      if (path.end !== index - 1) path.d += `M${place(...before.pose)}`;
      path.d += `L${place(...step.pose)}`;
      path.end = index;
    });
    const drawn = paths.flat();
    this.trails.flat().forEach((trail, index) => set(trail, { d: drawn[index].d }));
  }
}

// A drawing within a drawing, with its origin in its middle. It cuts off what lies outside it.
function centred(parent, x, y, [width, height]) {
  const viewBox = `${-width / 2} ${-height / 2} ${width} ${height}`;
  return draw(parent, "svg", { x: x - width / 2, y: y - height / 2, width, height, viewBox });
}

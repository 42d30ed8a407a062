// How long each trip took. With a physical robot, this stands in for the room.

import { byId, counted, draw, fitToPanel, largest, tripTime } from "dom.js";

const [TOP, BAR_X, TIME_WIDTH, ROW_HEIGHT] = [44, 100, 96, 44];

// The first trip stays on top, as the one to beat.
export function showTrips(trips) {
  const svg = byId("trips");
  const { width, height } = fitToPanel(svg);
  svg.replaceChildren();
  draw(svg, "text", { x: 14, y: 21, class: "heading" }, "Time for each trip");
  if (!trips.length)
    draw(svg, "text", { x: width / 2, y: height / 2, class: "quiet middle" }, "No trip has ended yet");
  const rows = Math.max(2, Math.floor((height - TOP) / ROW_HEIGHT));
  const skipped = Math.max(0, trips.length - rows);
  const places = trips.slice(0, rows).map((_, row) => row && row + skipped);
  const longest = largest(
    places.map((place) => trips[place][1]),
    10,
  );
  places.forEach((place, row) => {
    const [, seconds] = trips[place];
    const y = TOP + (row + 0.5) * ROW_HEIGHT;
    const length = ((width - BAR_X - TIME_WIDTH) * seconds) / longest;
    const name = `${place < 999 ? "trip " : ""}${counted(place + 1)}`;
    draw(svg, "text", { x: 14, y, class: "quiet" }, name);
    draw(svg, "rect", { x: BAR_X, y: y - 16, width: length, height: 32, rx: 7, class: "arrival" });
    draw(svg, "text", { x: BAR_X + length + 9, y, class: "seconds" }, tripTime(seconds));
  });
}

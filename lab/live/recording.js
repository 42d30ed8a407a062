// Unpacks the steps that replay.py put into the page.

import { toStep } from "step.js";

// Returns a function from a place in the recording to its step.
export async function unpack({ columns, scales, words, count, packed }) {
  const zipped = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([zipped]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());

  const table = new Map();
  columns.forEach((name, column) => {
    const bits = new Uint32Array(count);
    for (let index = 0, at = column * count * 4, word = 0; index < count; index += 1, at += 1) {
      word ^=
        bytes[at] |
        (bytes[at + count] << 8) |
        (bytes[at + 2 * count] << 16) |
        (bytes[at + 3 * count] << 24);
      bits[index] = word;
    }
    table.set(name, { numbers: new Float32Array(bits.buffer), scale: scales[column] });
  });

  return (index) =>
    toStep((name) => {
      if (!table.has(name)) return NaN;
      const { numbers, scale } = table.get(name);
      return name in words ? words[name][numbers[index]] : numbers[index] / scale;
    });
}

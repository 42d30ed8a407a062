async (smallest) => {
  for (let frames = 0; frames < 3; frames += 1) await new Promise(requestAnimationFrame);
  const box = (part) => part.getBoundingClientRect();
  const faults = [];
  const fault = (what, ...parts) => faults.push(`${what}: ${parts.map((part) => part.textContent)}`);
  if (document.documentElement.scrollWidth > innerWidth) fault("the page scrolls sideways");
  const parts = "h1, dd, button, text, li, .side, .reading, .value, h2, .action p, #curve-title *, #update-panel :is(p, label, b, span)";
  const shown = [...document.querySelectorAll(parts)].filter(
    (part) => box(part).width && part.textContent.trim() && !part.closest("#room svg"),
  );
  for (const part of shown) {
    const frame = box(part.closest("section, body"));
    const { left, right, bottom } = box(part);
    const outside = left < frame.left - 1 || right > frame.right + 1 || bottom > frame.bottom + 1;
    if (outside || (!part.getScreenCTM && part.clientWidth && part.scrollWidth > part.clientWidth + 1))
      fault("cut off", part);
    const size = parseFloat(getComputedStyle(part).fontSize) * (part.getScreenCTM?.().a ?? 1);
    if (size < smallest - 0.2) fault(`${size.toFixed(1)} px`, part);
  }
  // A text's box is taller than its letters, so boxes may overlap a little from above.
  const texts = shown.filter((part) => part.matches("text, label, b"));
  texts.forEach((one, index) => {
    for (const other of texts.slice(0, index)) {
      const [a, b] = [box(one), box(other)];
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (across > 1 && down > 0.4 * Math.min(a.height, b.height)) fault("overprinted", one, other);
    }
  });
  return faults;
}

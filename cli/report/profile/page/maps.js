// The map of the cores, and the map of LDM.

const VARIABLE_COLOURS = ["#8fc1f2", "#f6c877", "#8fd6b8", "#f2a3ae", "#bfaef0", "#c9d98a", "#8fd8e0", "#e3b899"];
const LISTED_VARIABLES = 23;

/** @param {Object} kernel */
function drawMesh(kernel) {
  const work = kernel.cores.map((core) => core.compute + core.direct);
  const most = Math.max(...work, 1);
  const cells = kernel.cores.map((core, number) => {
    const share = work[number] / most;
    const cell = element("div", "", String(Math.round(100 * share)));
    cell.style.background = `hsl(213 68% ${95 - 55 * share}%)`;
    cell.style.color = share > 0.65 ? "#fff" : "#14202b";
    return withTip(cell, `core ${number} (row ${number >> 3}, column ${number & 7}) works for ${timeText(work[number])}\n${splitText(core)}`);
  });
  byId("mesh").replaceChildren(...cells);
}

/** Overlays share their space, so only the largest counts. Returns the objects by falling size.
 * @param {Object[]} objects */
function chargedObjects(objects) {
  const sizes = new Map();
  for (const object of objects.filter(({ overlay }) => overlay)) {
    sizes.set(object.overlay, (sizes.get(object.overlay) ?? 0) + object.bytes);
  }
  const largest = [...sizes.keys()].sort((a, b) => sizes.get(b) - sizes.get(a))[0];
  return objects.filter(({ overlay }) => !overlay || overlay === largest).sort((a, b) => b.bytes - a.bytes);
}

/** @param {Object} kernel */
function drawLdm(kernel) {
  const whole = report.chip.ldm_bytes;
  const peak = kernel.ldm.peak_bytes;
  const pieces = chargedObjects(kernel.ldm.objects).slice(0, LISTED_VARIABLES).map((object, index) => ({
    name: object.name,
    bytes: object.bytes,
    detail: [object.overlay ? `overlay ${object.overlay}` : object.region, ...(object.file ? [placeText(object)] : [])].join(", "),
    colour: VARIABLE_COLOURS[index % VARIABLE_COLOURS.length],
  }));
  const rest = peak - sum(pieces.map((piece) => piece.bytes));
  if (rest > 0) {
    pieces.push({ name: "other", bytes: rest, detail: "smaller variables, padding and the system's", colour: "var(--launch)" });
  }
  byId("ldm-hint").textContent = `At its fullest, a core holds ${countText(peak)} bytes, and has ${countText(Math.max(whole - peak, 0))} free.`;
  byId("ldm").replaceChildren(...pieces.map((piece) => {
    const block = element("div", "", piece.bytes / whole > 0.009 * piece.name.length ? piece.name : "");
    block.style.width = `${(100 * piece.bytes) / whole}%`;
    block.style.background = piece.colour;
    return withTip(block, `${piece.name}: ${amountText(piece.bytes, "byte")}\n${piece.detail}`);
  }));
  byId("variables").replaceChildren(...pieces.map((piece) =>
    element("li", "", swatch(piece.colour), element("b", "", piece.name), ` ${amountText(piece.bytes, "byte")} `, element("span", "", piece.detail))));
}

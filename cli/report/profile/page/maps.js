// The map of the cores, and the map of LDM.

const VARIABLE_COLOURS = ["#8fc1f2", "#f6c877", "#8fd6b8", "#f2a3ae", "#bfaef0", "#c9d98a", "#8fd8e0", "#e3b899"];
const LISTED_VARIABLES = 23;

/** What each core does in the kernel's average call. @param {Object} kernel */
function averageCores(kernel) {
  const running = kernel.estimates.cycles - kernel.estimates.split_cycles.launch;
  return kernel.cores.map((states, number) => ({
    number,
    work: (states.compute + states.direct) / kernel.calls,
    split: { ...states, idle: Math.max(running - sum(Object.values(states)), 0) },
  }));
}

/** @param {Object} kernel */
function drawMesh(kernel) {
  const cores = averageCores(kernel);
  const busiest = cores.reduce((one, other) => (other.work > one.work ? other : one));
  const idlest = cores.reduce((one, other) => (other.work < one.work ? other : one));
  const isEven = timeText(busiest.work) === timeText(idlest.work);
  const unit = timeUnit(busiest.work);
  const cells = cores.map((core) => {
    const share = core.work / (busiest.work || 1);
    const work = core.work / unit.cycles;
    const cell = element("div", !isEven && [busiest, idlest].includes(core) ? "extreme" : "",
      element("span", "", `#${core.number}`), element("b", "", work.toFixed(work < 9.995 ? 2 : work < 99.95 ? 1 : 0)));
    cell.style.background = `hsl(213 68% ${share > 0.6 ? 57 - 20 * share : 96 - 45 * share}%)`;
    cell.style.color = share > 0.6 ? "#fff" : "#14202b";
    return withTip(cell, `core ${core.number} (row ${core.number >> 3}, column ${core.number & 7}) works for ${timeText(core.work)}\n${splitText(core.split)}`);
  });
  const average = kernel.calls > 1 ? `, averaged over ${amountText(kernel.calls, "call")} on ${amountText(kernel.ranks.length, "rank")}` : "";
  byId("mesh-hint").textContent = `Each core's number, and its work (compute and gld/gst) in ${unit.name}${average}.`;
  byId("mesh").replaceChildren(...arrowGroup(cells, 8));
  byId("mesh-extremes").textContent = isEven
    ? `Every core works for ${timeText(busiest.work)}.`
    : `The busiest is core ${busiest.number}, with ${timeText(busiest.work)}. The idlest is core ${idlest.number}, with ${timeText(idlest.work)}.`;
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
  byId("ldm-title").textContent = `The ${whole / 1024} KB of LDM`;
  byId("ldm-hint").textContent = `At its fullest, a core holds ${countText(peak)} bytes, and has ${countText(Math.max(whole - peak, 0))} free.`;
  byId("ldm").replaceChildren(...arrowGroup(pieces.map((piece) => {
    const block = element("div", "", piece.bytes / whole > 0.05 ? piece.name : "");
    block.style.width = `${(100 * piece.bytes) / whole}%`;
    block.style.background = piece.colour;
    return withTip(block, `${piece.name}: ${amountText(piece.bytes, "byte")}\n${piece.detail}`);
  })));
  byId("variables").replaceChildren(...pieces.map((piece) =>
    element("li", "", swatch(piece.colour), element("b", "", piece.name), ` ${amountText(piece.bytes, "byte")} `, element("span", "", piece.detail))));
}

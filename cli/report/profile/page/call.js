// The timeline of a kernel's slowest call, with a track for each core.

const LANES = [
  { key: "get", label: "get", meaning: "a transfer into LDM is in flight; under compute, the two overlap" },
  { key: "put", label: "put", meaning: "a transfer out of LDM is in flight; under compute, the two overlap" },
];
const LEAST_SHARE_OF_SCALE = 0.05;
const callTimeline = new Timeline("What each core does over time", new Chart(STATES, LANES, 5));
let sharesScale = true;

/** @param {number} ticks */
function ticksToCycles(ticks) {
  return ticks / report.ticks_per_cycle;
}

/** @param {Object} track @param {Object} timeline both as recorded, in ticks */
function readCoreTrack(track, timeline) {
  const detail = (site) => timeline.sites[site - 1];
  let end = 0;
  const spans = track.spans.map((span) => {
    const spent = span.slice(0, STATES.length).map(ticksToCycles);
    const start = end;
    end += sum(spent);
    return { start, end, spent, detail: detail(span[STATES.length]) };
  });
  const transfers = track.transfers.map(([issued, done, bytes, writes, site]) => (
    { start: ticksToCycles(issued), end: ticksToCycles(done), bytes, kind: writes ? "put" : "get", detail: detail(site) }));
  return { label: `core ${track.core}`, spans, transfers, end: ticksToCycles(timeline.length), otherwise: "idle" };
}

/** @param {Object} kernel @param {boolean} isTooShort for the shared scale */
function callHint(kernel, isTooShort) {
  const { timeline } = kernel;
  const listed = sum(timeline.tracks.map((track) => track.transfers.length));
  const all = sum(timeline.tracks.map((track) => track.transfer_count));
  return [
    kernel.calls > 1 && `The slowest of ${countText(kernel.calls)} calls (number ${countText(timeline.call + 1)} on rank ${timeline.rank}).`,
    all && `Under each core's bar are its transfers in flight. The cores compute during ${percentText(timeline.overlap, 1)} of the transfers' time. Grey is idle.`,
    listed < all && `Only the first ${countText(listed)} of ${countText(all)} transfers are drawn.`,
    timeline.tracks.some((track) => track.coarse) && `After a core's first ${report.exact_spans} spans, its row shows averages.`,
    isTooShort && "This call is too short for the scale of the other kernels, so it has its own.",
  ].filter(Boolean).join(" ");
}

/** @param {Object} kernel */
function drawCall(kernel) {
  const { timeline } = kernel;
  byId("timeline").hidden = !timeline;
  if (!timeline) {
    byId("timeline-hint").textContent = "Left out: to keep the report small, only a few kernels have a timeline.";
    return;
  }
  const scale = sharesScale ? Math.max(...report.kernels.map((other) => other.timeline?.length ?? 0)) : timeline.length;
  const isTooShort = timeline.length < LEAST_SHARE_OF_SCALE * scale;
  byId("timeline-hint").textContent = callHint(kernel, isTooShort);
  callTimeline.show(timeline.tracks.map((track) => readCoreTrack(track, timeline)), ticksToCycles(isTooShort ? timeline.length : scale));
}

/** @param {() => void} redraw the kernel that is shown */
function addCallTimeline(redraw) {
  callTimeline.addToggle("Taller rows", false, (isOn) => {
    callTimeline.chart.magnification = isOn ? 2 : 1;
    callTimeline.chart.paint();
  });
  if (report.kernels.length > 1) {
    callTimeline.addToggle("One scale", sharesScale, (isOn) => {
      sharesScale = isOn;
      redraw();
    });
  }
  byId("timeline").append(callTimeline.node);
}

// The list of kernels, and one kernel's figures and advice.

/** @param {(index: number) => void} choose */
function drawKernelList(choose) {
  const programs = new Set(report.kernels.map((kernel) => kernel.program));
  const buttons = report.kernels.map((kernel, index) => {
    const { cycles, split_cycles: split } = kernel.estimates;
    const facts = [timeText(cycles), amountText(kernel.calls, "call"), ...(programs.size > 1 ? [kernel.program] : [])];
    const share = Math.max(cycles / report.kernels[0].estimates.cycles, 0.02);
    const button = element("button", "", element("b", "", kernel.name), element("small", "", facts.join(" · ")));
    button.append(splitBar(split, share));
    button.addEventListener("click", () => choose(index));
    return button;
  });
  byId("kernels").replaceChildren(...buttons);
}

/** @param {string} label @param {string} value @param {string} detail */
function figure(label, value, detail) {
  return element("div", "", element("span", "", label), element("b", "", value), element("small", "", detail));
}

/** @param {Object} kernel */
function drawFigures(kernel) {
  const { estimates } = kernel;
  const { peak_gigabytes_per_second: peakRate, peak_gigaflops: peakFlops, ldm_bytes: ldmBytes } = report.chip;
  const rate = estimates.gigabytes_per_second;
  const ranks = kernel.ranks.length > 1 ? ` on ${kernel.ranks.length} ranks` : "";
  byId("name").textContent = kernel.name;
  byId("figures").replaceChildren(
    figure("Estimated time", timeText(estimates.cycles), amountText(kernel.calls, "call") + ranks),
    figure("Main memory", `${shortText(rate)} GB/s`, `${percentText(rate, peakRate)} of the peak`),
    figure("Arithmetic", `${shortText(estimates.gigaflops)} Gflop/s`, `${percentText(estimates.gigaflops, peakFlops)} of the peak`),
    figure("Imbalance", estimates.imbalance.toFixed(2), "busiest core over average"),
    figure("Peak LDM", `${shortText(kernel.ldm.peak_bytes / 1024)} KB`, `${percentText(kernel.ldm.peak_bytes, ldmBytes)} of ${ldmBytes / 1024} KB`),
  );
  byId("split").replaceChildren(splitBar(estimates.split_cycles, 1));
  const legend = PARTS.map((part) => {
    const share = element("b", "", percentText(estimates.split_cycles[part.key], estimates.cycles));
    return withTip(element("li", "", swatch(`var(--${part.key})`), `${part.label} `, share), part.meaning);
  });
  byId("legend").replaceChildren(...legend);
  byId("notes").replaceChildren(...kernel.notes.map((note) => element("li", "", note)));
}

/** @param {Object} kernel */
function drawAdvice(kernel) {
  const items = kernel.advice.map((advice) => {
    const saving = element("div", "saving", "could save", element("b", "", percentText(advice.saving_cycles, kernel.estimates.cycles)));
    const place = element("button", "place", placeText(advice));
    place.addEventListener("click", () => revealLine(advice));
    const remedy = `${advice.remedy[0].toUpperCase()}${advice.remedy.slice(1)}.`;
    const text = element("div", "", element("p", "", place, ` ${advice.problem}.`), element("p", "", remedy));
    return element("li", "", withTip(saving, `at most about ${timeText(advice.saving_cycles)}`), text);
  });
  const nothing = element("li", "none", "Nothing stands out: no change that the model knows of would save much.");
  byId("advice").replaceChildren(...(items.length ? items : [nothing]));
}

// The list of kernels, and one kernel's figures and advice.

function drawKernelList() {
  const programs = new Set(report.kernels.map((kernel) => kernel.program));
  const links = report.kernels.map((kernel) => {
    const { cycles, split_cycles: split } = kernel.estimates;
    const facts = element("small", "", [timeText(cycles), amountText(kernel.calls, "call"), ...(programs.size > 1 ? [kernel.program] : [])].join(" · "));
    if (report.comparison) {
      facts.append(" · ", changeView(kernel.before?.cycles ?? 0, cycles));
    }
    const share = Math.max(cycles / report.kernels[0].estimates.cycles, 0.02);
    return kernelLink(kernel, null, element("b", "", kernel.name), facts, splitBar(split, share));
  });
  byId("kernels").replaceChildren(...links, ...goneKernels());
}

/** @param {Object} kernel */
function drawFigures(kernel) {
  const { estimates } = kernel;
  const { peak_gigabytes_per_second: peakRate, peak_gigaflops: peakFlops, ldm_bytes: ldmBytes } = report.chip;
  const rate = estimates.gigabytes_per_second;
  const hasRanks = kernel.ranks.length > 1;
  byId("name").textContent = kernel.name;
  byId("figures").replaceChildren(
    figure("Estimated time", timeText(estimates.cycles), amountText(kernel.calls, "call") + (hasRanks ? `, summed over ${kernel.ranks.length} ranks` : "")),
    figure("Main memory", `${shortText(rate)} GB/s`, `${percentText(rate, peakRate)} of the peak`),
    figure("Arithmetic", `${shortText(estimates.gigaflops)} Gflop/s`, `${percentText(estimates.gigaflops, peakFlops)} of the peak`),
    figure("Imbalance of cores", estimates.imbalance.toFixed(2), "busiest over average"),
    hasRanks ? figure("Imbalance of ranks", estimates.rank_imbalance.toFixed(2), "slowest over average") : "",
    figure("Peak LDM", `${shortText(kernel.ldm.peak_bytes / 1024)} KB`, `${percentText(kernel.ldm.peak_bytes, ldmBytes)} of ${ldmBytes / 1024} KB`),
  );
  byId("split").replaceChildren(splitView(PARTS, estimates.split_cycles));
  byId("notes").replaceChildren(...kernel.notes.map((note) => element("li", "", note)));
}

/** @param {Object} kernel */
function drawAdvice(kernel) {
  byId("limit").textContent = kernel.limit;
  byId("advice").replaceChildren(...kernel.advice.map((advice) => {
    const share = element("b", "", percentText(advice.saving_cycles, kernel.estimates.cycles));
    const line = sourceTexts(advice.file)[advice.line];
    return element("li", "",
      element("div", "saving", "could save ", share, ` ${timeText(advice.saving_cycles)}`),
      element("div", "",
        element("p", "", placeLink(kernel, advice), ` ${advice.problem} [${advice.kind}]`),
        line ? element("code", "", line.trim()) : "",
        element("p", "remedy", sentence(advice.remedy))));
  }));
}

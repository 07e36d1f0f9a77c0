// A kernel's time on each rank.

const RANKS_UNFOLDED = 8;

/** Folds a long list away. @param {number} count of ranks @param {Node} list */
function foldRanks(count, list) {
  return count > RANKS_UNFOLDED ? element("details", "", element("summary", "", `All ${countText(count)} ranks`), list) : list;
}

/** @param {Object} kernel */
function drawKernelRanks(kernel) {
  const most = kernel.ranks.reduce((cycles, rank) => Math.max(cycles, rank.cycles), 1);
  const bars = element("div", "bars");
  for (const { rank, cycles } of kernel.ranks) {
    bars.append(element("span", "", `rank ${rank}`), splitBar({ kernels: 1 }, cycles / most), element("span", "", timeText(cycles)));
  }
  byId("kernel-ranks").hidden = kernel.ranks.length < 2;
  byId("kernel-ranks").replaceChildren(element("h3", "", "This kernel's time on each rank"), foldRanks(kernel.ranks.length, bars));
}

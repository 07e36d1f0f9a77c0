"""Gives each process's record a known line "rank_time", in place of its own, so that a test knows what the
reports must say. Rank r waits 1 + r ms for `smooth`, and in MPI until 12 ms. Rank 1 ends 1 ms late."""

import glob
import json
import os

MS = 1450000

for path in glob.glob(os.environ["SWEMU_RESULTS"] + "/*.profile"):
    lines = [line for line in map(json.loads, open(path)) if "rank_time" not in line]
    rank = lines[0]["rank"]
    joined, end = 2 + rank, 13 + (rank == 1)
    spans = [(0, 1, "master", None), (1, joined, "kernel", "smooth"), (joined, 12, "mpi", None),
             (12, end, "master", None)]
    times = {"elapsed": end, "master": end - 11, "kernels": joined - 1, "mpi": 12 - joined, "guessed": 7,
             "host_timed": 1.4}
    line = {key: lines[1][key] for key in ("chip", "model", "kernel_count")}
    line["rank_time"] = {key: round(time * MS) for key, time in times.items()}
    line["rank_time"]["track"] = [[start * MS, stop * MS, *rest] for start, stop, *rest in spans]
    with open(path, "w") as file:
        file.writelines(json.dumps(item) + "\n" for item in [*lines, line])

#!/bin/sh
# On the machine, run `sh job.sh`. Anywhere else, run `swemu run sh job.sh` or `swemu check sh job.sh`.
bsub -I -b -q q_sw_expr -n 1 -cgsp 64 -host_stack 256 -share_size 4096 -cache_size 32 ./program

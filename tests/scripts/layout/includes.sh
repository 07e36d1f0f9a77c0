#!/bin/bash
# Includes point one way. A row names a folder and what it may include besides its own files: whole folders,
# or single headers. All of those must belong to rows above it, so there can be no cycle.
. "$SWEMU_TESTS/harness/lib.sh"

cat >rules <<'END'
athread
engine/arch
engine             engine/arch
ldm                athread engine
dma                engine engine/arch ldm
slave              athread engine ldm dma
master             athread engine ldm dma
master/mpi
check              engine ldm/object.h dma/transfer.h
profile            engine ldm/object.h dma/transfer.h
profile/alignment  engine/chip.h engine/hooks.h profile/constants.h
cli                engine/chip.h engine/options.h engine/openacc.h
cli/process        cli
cli/bsub           cli cli/process engine/chip.h engine/options.h
check/report       cli engine/chip.h engine/options.h engine/finding.h check/record.h
profile/report     cli engine/chip.h engine/options.h profile/record.h profile/constants.h
cli/swemu          cli cli/process cli/bsub/debugger.h check/report/report.h profile/report/report.h
compiler
compiler/ir
compiler/front     compiler
compiler/isa       compiler compiler/ir engine/chip.h engine/hooks.h engine/convention.h profile/operation.h
compiler/observe   compiler compiler/ir engine/chip.h engine/hooks.h check/hooks.h
compiler/observe   profile/hooks.h profile/constants.h profile/operation.h profile/operation_table.h
compiler/lower     compiler compiler/ir compiler/isa/isa.h compiler/observe/observe.h
compiler/lower     engine/chip.h engine/hooks.h check/hooks.h profile/operation.h
compiler/driver    engine/hooks.h compiler compiler/front/front.h compiler/front/tokens.h compiler/lower/lower.h
compiler/driver    master/mpi/call.h master/mpi/table.h
END

# breaches RULES: of the lines FILE:#include "HEADER" on the standard input.
breaches() {
    awk '
        function folder_of(path) {
            sub(/\/[^\/]*$/, "", path)
            return path
        }
        FNR == NR {
            for (i = 2; i <= NF; i++) {
                if (!(($i ~ /\.h$/ ? folder_of($i) : $i) in known)) {
                    print "the rule for " $1 " points down to " $i
                }
                allowed[$1, $i]
            }
            known[$1]
            next
        }
        {
            split($0, part, /[:"]/)
            from = folder_of(part[1])
            header = part[3] ~ /\// ? part[3] : from "/" part[3]
            to = folder_of(header)
            if (to != from && !((from, to) in allowed) && !((from, header) in allowed)) {
                print part[1] " includes " header
            }
        }' "$1" -
}

expect_equal "$(breaches rules <<<'engine/wait.c:#include "dma/queue.h"')" "engine/wait.c includes dma/queue.h"
expect_equal "$(breaches <(echo "engine ldm") </dev/null)" "the rule for engine points down to ldm"

mapfile -t tops < <(sed 's|[/ ].*||' rules | sort -u)
(cd "$SWEMU_SOURCE" && grep -r --include '*.[chS]' --exclude-dir template '^#include "' "${tops[@]}") >includes
expect_equal "$(breaches rules <includes)" ""

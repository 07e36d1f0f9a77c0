# For programs whose sources have a comment, `// CASE`, on the line of each case's finding.

# expect_finding CASE SEVERITY KIND TEXT: the last run found that, and nothing else.
expect_finding() {
    local place
    place=$(grep -Hn "// $1\$" master.c slave.c | cut -d: -f1,2)
    expect_equal "$(grep -E '^[^ ]+: (error|warning): ' "$stderr" | sed -E 's/^([^ ]+ [a-z]+): .*(\[.*\])$/\1 \2/')" \
        "$place: $2 [$3]"
    expect_stderr "$4"
}

expect_clean() {
    expect_status 0
    expect_stderr "swemu check: 0 errors, 0 warnings"
}

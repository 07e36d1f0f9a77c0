#!/bin/bash
# The HTML report in a browser: every view is drawn, the controls work, and the user's text stays text.
. "$SWEMU_TESTS/harness/lib.sh"

command -v chromium >/dev/null || skip "there is no chromium"
mkdir 'a<b>&c'
(cd 'a<b>&c' && build_program "$SWEMU_TESTS/data/profile/growing" && mv program '<i>program')
run swemu profile --html report.html './a<b>&c/<i>program' 2 16384
expect_status 0
! grep -E '(src|href)="|https?:|@import|url\(' report.html || fail "the page refers to something outside"

cat report.html - >probed.html <<'END'
<script>
const text = (id) => document.getElementById(id).textContent;
const count = (selector) => document.querySelectorAll(selector).length;
const picture = () => document.getElementById("timeline").toDataURL();
const whole = picture();
document.getElementById("zoom-in").click();
const zoomed = picture();
document.getElementById("zoom-all").click();
const checks = {
  title: document.title === "<i>program: swemu profile",
  inert: count("img, i") === 0,
  source: text("source").includes("<\/script><img src=x") && text("source").includes("&amp;"),
  path: text("advice").includes("a<b>&c/slave.c:13"),
  advised: count("#source .advised") > 0,
  zoom: zoomed !== whole && picture() === whole,
  omissions: ["slowest of 2 calls", "first 8,192 of 32,768 transfers"].every((part) => text("timeline-hint").includes(part)),
  mesh: count("#mesh div") === 64,
  ldm: text("variables").includes("buffer 32 bytes"),
  roofline: count("#roofline .roof") === 1,
  estimates: text("headline").includes("times are estimates"),
};
document.body.textContent = `failed: [${Object.keys(checks).filter((name) => !checks[name])}]`;
</script>
END
# With no way to resolve a name, the browser stays off the network.
run chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage --user-data-dir="$PWD/browser" \
    --host-resolver-rules='MAP * ~NOTFOUND' --dump-dom "file://$PWD/probed.html"
expect_status 0
expect_equal "$(grep -o '>failed: \[[a-z,]*\]' "$stdout")" ">failed: []"

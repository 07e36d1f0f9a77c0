/* The files of the HTML page, as C strings. The scripts become one, in this order. */

.macro string name, files:vararg
    .globl \name
\name:
    .irp file, \files
    .incbin "\file"
    .endr
    .byte 0
.endm

    .section .rodata
    string page_markup, page.html
    string page_style, page.css
    string page_script, common.js, tips.js, links.js, chart.js, timeline.js, call.js, ranks.js, changes.js, \
        overview.js, maps.js, roofline.js, source.js, main.js

    .section .note.GNU-stack, "", %progbits

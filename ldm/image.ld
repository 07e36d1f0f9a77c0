/* Lays out the LDM image: one thread-local section, in which everything lies at its offset on the machine.
 * The heap follows the statics, and the stack descends from the end. See ldm/scratchpad.h. */
SECTIONS
{
    swemu_ldm : ALIGN(256)
    {
        swemu_ldm_start = .;
        /* The dispatcher's words: _PEN, _ROW, _COL, _CGN and _MYID, then __my_tid. */
        . = 0x48;
        KEEP(*(SORT_BY_NAME(swemu_ldm.0x4*)))
        . = 0x60;
        KEEP(*(swemu_ldm.0x60))
        . = @LDM_RESERVED_BYTES@;
        KEEP(*(swemu_ldm.fix))
        KEEP(*(swemu_ldm))
        /* sw5cc replaces the next line when it makes several __thread_kernel groups overlap. */
        KEEP(*(swemu_ldm.overlay))
        . = ALIGN(64);
        swemu_ldm_heap = .;
        . = MAX(ABSOLUTE(.), ABSOLUTE(swemu_ldm_start) + @LDM_BYTES@);
        swemu_ldm_end = .;
        KEEP(*(swemu_ldm.margin))
    }
}
INSERT BEFORE .tdata;

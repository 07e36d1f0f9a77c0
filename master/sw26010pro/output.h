/* The slaves' ordered_printf. A core's text is held back until every running core has some, and then all are
 * printed by rising number. So no core waits, and it does no harm if only some of them print. */
#ifndef SWEMU_MASTER_SW26010PRO_OUTPUT_H
#define SWEMU_MASTER_SW26010PRO_OUTPUT_H

/* Prints what is still held back. Call it once all cores have been joined. */
void ordered_output_flush(void);

#endif

/* The machine's debugging and sampling library. Its calls do nothing here: swemu reports faults by itself,
 * and swemu profile takes the place of the sampler. */
#ifndef SWEMU_SWLU_H
#define SWEMU_SWLU_H

#ifdef __cplusplus
extern "C" {
#endif

void swlu_debug_init(void);
void swlu_prof_init(void);
void swlu_prof_start(void);
void swlu_prof_stop(void);
void swlu_prof_print(void);

#ifdef __cplusplus
}
#endif

#endif

/* Every kind of fault and finding, as KIND(identifier, name, severity, the machine's own message, rule). */

/* clang-format off */
KIND(DMA_UNALIGNED, "dma-unaligned", FAULT, "DMA descriptor examination warning",
     "Both addresses, the size, the block size and the stride of a transfer must be multiples of 4 bytes.")
KIND(DMA_SIZE, "dma-size", FAULT, "DMA descriptor examination warning",
     "A transfer must move at least one byte. A length of 0 is not a no-op.")
KIND(DMA_DESCRIPTOR, "dma-descriptor", FAULT, "DMA descriptor examination exception",
     "A transfer needs a valid operation and mode. Only a get can be broadcast, and its mask must name a row.")
KIND(DMA_NOT_LDM, "dma-not-ldm", FAULT, NULL,
     "The LDM side of a transfer must be in LDM: __thread_local, ldm_malloc, or a local under bsub -b.")
KIND(DMA_PAST_LDM, "dma-past-ldm", FAULT, "DMA descriptor examination exception",
     "A transfer must end inside the 64 KB of LDM.")
KIND(DMA_REPLY, "dma-reply", FAULT, "DMA reply exceed or unalign",
     "A reply word must be in LDM and 4-byte aligned.")
KIND(DMA_UNMAPPED, "dma-unmapped", FAULT, "SDLB transform exception",
     "The main-memory side of a transfer must be main memory that the program has mapped.")
KIND(LDM_OVERFLOW, "ldm-overflow", FAULT, "Slave ldm stack underflow",
     "Statics, the ldm_malloc heap and, under bsub -b, the stack share 65,536 bytes.")
KIND(LDM_BAD_FREE, "ldm-bad-free", FAULT, NULL,
     "ldm_free takes a pointer that ldm_malloc returned on this core, once, with the same size.")
KIND(CRASH, "crash", FAULT, "SDLB transform exception",
     "A core touched unmapped memory, divided by zero, ran an illegal instruction or called abort.")
KIND(DEADLOCK, "deadlock", FAULT, NULL,
     "Every core that has not finished waits for something that no other agent can bring about.")
KIND(BARRIER_MASK, "barrier-mask", FAULT, "Synchronization exception 1: NOSELF",
     "A barrier needs a known scope, and a mask that holds the caller.")
KIND(MESSAGE_TO_SELF, "message-to-self", FAULT, "Register Communicate exception",
     "A core cannot send a register message to itself.")
KIND(ATHREAD_MISUSE, "athread-misuse", FAULT, "AHTREAD-LIB:Assertion Failed",
     "The master calls athread_init first, and joins each spawn once, before the next spawn or athread_halt.")
KIND(UNSUPPORTED, "unsupported", FAULT, "Illegal instruction",
     "The program used a register, an operand or a call that swemu does not emulate.")
KIND(TIMEOUT, "timeout", FAULT, NULL,
     "The program ran for longer than --timeout allows.")
/* clang-format on */

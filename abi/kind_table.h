/* Every kind of fault and finding, as KIND(identifier, name, severity, the machine's own message, rule).
 * Users' suppression files hold the names, so a name never changes. */

/* clang-format off */
KIND(DMA_UNALIGNED, "dma-unaligned", FAULT, "DMA descriptor examination warning",
     "Both addresses, the size, the block size and the stride of a transfer must be multiples of 4 bytes.")
KIND(DMA_SIZE, "dma-size", FAULT, "DMA descriptor examination warning",
     "A length must not be negative. On the SW26010 a length of 0 is a fault too, and not a no-op.")
KIND(DMA_DESCRIPTOR, "dma-descriptor", FAULT, "DMA descriptor examination exception",
     "A transfer needs a valid operation and mode. Only a get can be broadcast, and its mask must name a row.")
KIND(DMA_NOT_LDM, "dma-not-ldm", FAULT, NULL,
     "The LDM side of a transfer must be in LDM: __thread_local, ldm_malloc, or a local under bsub -b.")
KIND(DMA_PAST_LDM, "dma-past-ldm", FAULT, "DMA descriptor examination exception",
     "A transfer must end inside LDM.")
KIND(DMA_REPLY, "dma-reply", FAULT, "DMA reply exceed or unalign",
     "A reply word must be in LDM and 4-byte aligned.")
KIND(DMA_UNMAPPED, "dma-unmapped", FAULT, "SDLB transform exception",
     "The main-memory side of a transfer must be main memory that the program has mapped.")
KIND(RMA_PEER, "rma-peer", FAULT, NULL,
     "An RMA request must name a core from 0 to 63, a root in its row or column, or a mask of 8 bits that is not 0.")
KIND(LDM_OVERFLOW, "ldm-overflow", FAULT, "Slave ldm stack underflow",
     "Statics, the ldm_malloc heap and, under bsub -b, the stack must fit in LDM: 65,536 bytes on the SW26010.")
KIND(LDM_BAD_FREE, "ldm-bad-free", FAULT, NULL,
     "ldm_free takes a pointer that ldm_malloc returned on this core, once, with the same size.")
KIND(CRASH, "crash", FAULT, "SDLB transform exception",
     "A core touched unmapped memory, divided by zero, ran an illegal instruction or master code, or called abort.")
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

KIND(DMA_NOT_WAITED, "dma-not-waited", ERROR, NULL,
     "Until a wait has seen a transfer's reply, its destination must not be used, nor its source changed.")
KIND(DMA_OVERLAP, "dma-overlap", ERROR, NULL,
     "Transfers finish in any order, so two in flight must not share bytes that either one writes.")
KIND(DMA_ORDER, "dma-order", WARNING, NULL,
     "A count below the number of requests on a reply word does not say which of them have finished.")
KIND(DMA_REPLY_CLEARED, "dma-reply-cleared", ERROR, NULL,
     "A reply word is cleared before the request, and left alone until the wait.")
KIND(DMA_NEVER_WAITED, "dma-never-waited", ERROR, NULL,
     "Each transfer must be waited for before its kernel ends, and while its buffer and reply word exist.")
KIND(DMA_WAIT_NOT_VOLATILE, "dma-wait-not-volatile", ERROR, NULL,
     "A reply word or flag that a bare loop waits on must be volatile, or the optimiser reads it once.")
KIND(REPLY_RESET, "reply-reset", ERROR, NULL,
     "A reply word that another core raises is cleared before a barrier, and then left alone until the wait.")
KIND(REPLY_UNSET, "reply-unset", ERROR, NULL,
     "A reply word that another core raises must be given a value first.")
KIND(DESCRIPTOR_UNSET, "descriptor-unset", WARNING, NULL,
     "A descriptor on the stack holds what was there before, so each field that the transfer reads must be set.")
KIND(DMA_OUT_OF_BOUNDS, "dma-out-of-bounds", ERROR, NULL,
     "Each side of a transfer must stay inside one variable or one allocated block.")
KIND(LDM_OUT_OF_BOUNDS, "ldm-out-of-bounds", ERROR, NULL,
     "A load or a store must stay inside the LDM object that its pointer came from.")
KIND(LDM_USE_AFTER_FREE, "ldm-use-after-free", ERROR, NULL,
     "A block must not be used after ldm_free.")
KIND(LDM_LEAK, "ldm-leak", ERROR, NULL,
     "The LDM heap outlives a spawn, so a kernel that allocates in every spawn must free as well.")
KIND(LDM_UNWRITTEN, "ldm-unwritten", ERROR, NULL,
     "LDM must be written before it is computed with. The zeros of a static array, and a vector tail, only warn.")
KIND(LDM_UNWRITTEN_PUT, "ldm-unwritten-put", WARNING, NULL,
     "A put should send only bytes that have been written, though padding does no harm.")
KIND(OUT_OF_BOUNDS, "out-of-bounds", ERROR, NULL,
     "A slave's load or store must stay inside the global variable that it names. A load only warns.")
KIND(DEAD_LOCAL, "dead-local", ERROR, NULL,
     "A local must not be used after its function has returned. A kernel's argument must last until the join.")
KIND(USE_AFTER_FREE, "use-after-free", ERROR, NULL,
     "A block of main memory must not be used after free.")
KIND(MASTER_LDM_ACCESS, "master-ldm-access", ERROR, NULL,
     "An LDM address has a meaning only on a slave, so the master must not follow it.")
KIND(VECTOR_UNALIGNED, "vector-unaligned", ERROR, "Unaligned exception",
     "On a slave, simd_load, simd_store and vector pointers need an address that is a multiple of the size.")
KIND(SCALAR_UNALIGNED, "scalar-unaligned", ERROR, "Unaligned exception",
     "On a slave, the address of a scalar must be a multiple of its size.")
KIND(RACE, "race", ERROR, NULL,
     "If one core writes main memory that another uses, a barrier, message, lock or flag must order the two.")
KIND(MASTER_RACE, "master-race", ERROR, NULL,
     "Between a spawn and its join, the master must leave the kernel's data alone, or order itself by a flag.")
KIND(BROADCAST_RACE, "broadcast-race", ERROR, NULL,
     "Only the issuer hears of a collective transfer, so the others need a barrier before it and after its wait.")
KIND(STALE_CACHE, "stale-cache", WARNING, NULL,
     "The SW26010-Pro's data caches are not coherent. Pass data between cores by DMA or __uncached, or flush.")
KIND(SAME_VALUE_STORE, "same-value-store", WARNING, NULL,
     "Cores that store one value to one place do no harm, until the day that the values differ.")
KIND(MESSAGE_UNREAD, "message-unread", ERROR, NULL,
     "Every register message must be read, or the next kernel receives it in place of its own.")
KIND(SLAVE_EXIT, "slave-exit", WARNING, NULL,
     "A kernel that calls exit ends the whole job, while the other cores and the master are still at work.")
KIND(UNCHECKED, "unchecked", WARNING, NULL,
     "swemu does not see the loads and stores of code that gfortran or another compiler compiled.")
/* clang-format on */

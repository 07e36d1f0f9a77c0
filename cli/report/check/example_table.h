/* What swemu explain shows, as EXAMPLE(kind, context, lines). As in a patch, a line that begins with - is
 * only in the wrong example, and one with + only in its mend. A test runs both. */

/* clang-format off */
EXAMPLE(DMA_UNALIGNED, IN_KERNEL,
    "- athread_get(PE_MODE, a[id], tile, 30, &reply, 0, 0, 0);\n"
    "+ athread_get(PE_MODE, a[id], tile, 32, &reply, 0, 0, 0);\n"
    "  while (reply != 1);\n")
EXAMPLE(DMA_SIZE, IN_KERNEL,
    "  int rows = id < 60 ? 1 : 0;\n"
    "+ if (rows == 0) return;\n"
    "  athread_get(PE_MODE, a[id], tile, rows * sizeof tile, &reply, 0, 0, 0);\n"
    "  while (reply != 1);\n")
EXAMPLE(DMA_DESCRIPTOR, IN_KERNEL,
    "  if (id != 0) return;\n"
    "- athread_get(BCAST_MODE, a, tile, sizeof tile, &reply, 0, 0, 0);\n"
    "+ athread_get(BCAST_MODE, a, tile, sizeof tile, &reply, 0xff, 0, 0);\n"
    "  while (reply != 1);\n")
EXAMPLE(DMA_NOT_LDM, IN_KERNEL,
    "- static double buffer[256];\n"
    "+ static __thread_local double buffer[256];\n"
    "  athread_get(PE_MODE, a[id], buffer, sizeof buffer, &reply, 0, 0, 0);\n"
    "  while (reply != 1);\n")
EXAMPLE(DMA_PAST_LDM, IN_KERNEL,
    "- athread_get(PE_MODE, a, tile, sizeof a, &reply, 0, 0, 0);\n"
    "+ athread_get(PE_MODE, a[id], tile, sizeof tile, &reply, 0, 0, 0);\n"
    "  while (reply != 1);\n")
EXAMPLE(DMA_REPLY, IN_KERNEL,
    "- static volatile int done;\n"
    "+ volatile int done = 0;\n"
    "  athread_get(PE_MODE, a[id], tile, sizeof tile, &done, 0, 0, 0);\n"
    "  while (done != 1);\n")
EXAMPLE(DMA_UNMAPPED, IN_KERNEL,
    "- double *source = NULL;\n"
    "+ double *source = a[id];\n"
    "  athread_get(PE_MODE, source, tile, sizeof tile, &reply, 0, 0, 0);\n"
    "  while (reply != 1);\n")
EXAMPLE(RMA_PEER, IN_PRO_KERNEL,
    "  tile[0] = id;\n"
    "  CRTS_ssync_array();\n"
    "- CRTS_rma_put(&tile[0], 8, id + 1, &tile[1], &reply);\n"
    "+ CRTS_rma_put(&tile[0], 8, (id + 1) % 64, &tile[1], &reply);\n"
    "  CRTS_rma_wait_value(&reply, 1);\n")
EXAMPLE(LDM_OVERFLOW, IN_KERNEL,
    "- double rows[32][256];\n"
    "+ double rows[16][256];\n"
    "  athread_get(PE_MODE, a, rows, sizeof rows, &reply, 0, 0, 0);\n"
    "  while (reply != 1);\n")
EXAMPLE(LDM_BAD_FREE, IN_KERNEL,
    "  double *row = ldm_malloc(256 * sizeof *row);\n"
    "- ldm_free(row, 256);\n"
    "+ ldm_free(row, 256 * sizeof *row);\n")
EXAMPLE(CRASH, IN_KERNEL,
    "  volatile double *next = id < 63 ? a[id + 1] : NULL;\n"
    "- b[id][0] = *next;\n"
    "+ b[id][0] = next ? *next : 0;\n")
EXAMPLE(DEADLOCK, IN_KERNEL,
    "- if (id < 60) athread_syn(ARRAY_SCOPE, 0xffff);\n"
    "+ athread_syn(ARRAY_SCOPE, 0xffff);\n")
EXAMPLE(BARRIER_MASK, IN_KERNEL,
    "- athread_syn(ARRAY_SCOPE, 0xff);\n"
    "+ athread_syn(ARRAY_SCOPE, 0xffff);\n")
EXAMPLE(MESSAGE_TO_SELF, IN_KERNEL,
    "  doublev4 part = id;\n"
    "  int i;\n"
    "- simd_putr(part, 0);\n"
    "+ if (id % 8 != 0) simd_putr(part, 0);\n"
    "  for (i = 1; i < 8 && id % 8 == 0; i++) part = simd_getr(part);\n")
EXAMPLE(ATHREAD_MISUSE, IN_MASTER,
    "  athread_spawn(fill, 0);\n"
    "+ athread_join();\n"
    "  athread_spawn(fill, 0);\n"
    "  athread_join();\n")
EXAMPLE(UNSUPPORTED, IN_KERNEL,
    "  long cycles;\n"
    "- asm volatile(\"rcsr %0, 0x21\" : \"=r\"(cycles));\n"
    "+ asm volatile(\"rcsr %0, 4\" : \"=r\"(cycles));\n")
EXAMPLE(TIMEOUT, IN_KERNEL,
    "  volatile double x = 0;\n"
    "- while (x != 1) x += 0.1;\n"
    "+ while (x < 1) x += 0.1;\n")
EXAMPLE(DMA_NOT_WAITED, IN_KERNEL,
    "  athread_get(PE_MODE, a[id], tile, sizeof tile, &reply, 0, 0, 0);\n"
    "+ while (reply != 1);\n"
    "  b[id][0] = 2 * tile[0];\n"
    "- while (reply != 1);\n")
EXAMPLE(DMA_OVERLAP, IN_KERNEL,
    "  athread_get(PE_MODE, a[id], tile, sizeof tile, &reply, 0, 0, 0);\n"
    "+ while (reply != 1);\n"
    "  athread_put(PE_MODE, tile, b[id], sizeof tile, &reply, 0, 0);\n"
    "  while (reply != 2);\n")
EXAMPLE(DMA_ORDER, IN_KERNEL,
    "+ volatile int second = 0;\n"
    "  athread_get(PE_MODE, a[id], tile, 1024, &reply, 0, 0, 0);\n"
    "- athread_get(PE_MODE, a[id] + 128, tile + 128, 1024, &reply, 0, 0, 0);\n"
    "+ athread_get(PE_MODE, a[id] + 128, tile + 128, 1024, &second, 0, 0, 0);\n"
    "  while (reply < 1);\n"
    "  b[id][0] = 2 * tile[0];\n"
    "- while (reply < 2);\n"
    "+ while (second < 1);\n")
EXAMPLE(DMA_REPLY_CLEARED, IN_KERNEL,
    "+ reply = 0;\n"
    "  athread_get(PE_MODE, a[id], tile, sizeof tile, &reply, 0, 0, 0);\n"
    "- reply = 0;\n"
    "  while (reply != 1);\n")
EXAMPLE(DMA_NEVER_WAITED, IN_KERNEL,
    "  memset(tile, 0, sizeof tile);\n"
    "  athread_put(PE_MODE, tile, b[id], sizeof tile, &reply, 0, 0);\n"
    "+ while (reply != 1);\n")
EXAMPLE(DMA_WAIT_NOT_VOLATILE, IN_KERNEL,
    "- int done = 0;\n"
    "+ volatile int done = 0;\n"
    "  athread_get(PE_MODE, a[id], tile, sizeof tile, &done, 0, 0, 0);\n"
    "  while (done != 1);\n")
EXAMPLE(REPLY_RESET, IN_PRO_KERNEL,
    "  tile[0] = id;\n"
    "+ reply = 0;\n"
    "  CRTS_ssync_array();\n"
    "- reply = 0;\n"
    "  CRTS_rma_put(&tile[0], 8, (id + 1) % 64, &tile[1], &reply);\n"
    "  CRTS_rma_wait_value(&reply, 1);\n")
EXAMPLE(REPLY_UNSET, IN_PRO_KERNEL,
    "- crts_rply_t arrived;\n"
    "+ crts_rply_t arrived = 0;\n"
    "  tile[0] = id;\n"
    "  CRTS_ssync_array();\n"
    "  CRTS_rma_put(&tile[0], 8, (id + 1) % 64, &tile[1], &arrived);\n"
    "  CRTS_rma_wait_value(&arrived, 1);\n")
EXAMPLE(DESCRIPTOR_UNSET, IN_KERNEL,
    "- dma_desc get;\n"
    "+ dma_desc get = 0;\n"
    "  dma_set_op(&get, DMA_GET);\n"
    "  dma_set_mode(&get, PE_MODE);\n"
    "  dma_set_size(&get, sizeof tile);\n"
    "  dma_set_reply(&get, &reply);\n"
    "  dma(get, (long)a[id], (long)tile);\n"
    "  dma_wait(&reply, 1);\n")
EXAMPLE(DMA_OUT_OF_BOUNDS, IN_KERNEL,
    "- athread_get(PE_MODE, a[id] + 1, tile, sizeof tile, &reply, 0, 0, 0);\n"
    "+ athread_get(PE_MODE, a[id] + 1, tile, sizeof tile - 8, &reply, 0, 0, 0);\n"
    "  while (reply != 1);\n")
EXAMPLE(LDM_OUT_OF_BOUNDS, IN_KERNEL,
    "  int i;\n"
    "- for (i = 0; i <= 256; i++) tile[i] = i;\n"
    "+ for (i = 0; i < 256; i++) tile[i] = i;\n")
EXAMPLE(LDM_USE_AFTER_FREE, IN_KERNEL,
    "  double *row = ldm_malloc(2048);\n"
    "  row[0] = a[id][0];\n"
    "- ldm_free(row, 2048);\n"
    "  b[id][0] = 2 * row[0];\n"
    "+ ldm_free(row, 2048);\n")
EXAMPLE(LDM_LEAK, IN_KERNEL,
    "  double *row = ldm_malloc(2048);\n"
    "  athread_get(PE_MODE, a[id], row, 2048, &reply, 0, 0, 0);\n"
    "  while (reply != 1);\n"
    "+ ldm_free(row, 2048);\n")
EXAMPLE(LDM_UNWRITTEN, IN_KERNEL,
    "- double sums[4];\n"
    "+ double sums[4] = {0};\n"
    "  int i;\n"
    "  for (i = 0; i < 256; i++) sums[i % 4] += a[id][i];\n")
EXAMPLE(LDM_UNWRITTEN_PUT, IN_KERNEL,
    "  memset(tile, 0, 1024);\n"
    "- athread_put(PE_MODE, tile, b[id], sizeof tile, &reply, 0, 0);\n"
    "+ athread_put(PE_MODE, tile, b[id], 1024, &reply, 0, 0);\n"
    "  while (reply != 1);\n")
EXAMPLE(OUT_OF_BOUNDS, IN_KERNEL,
    "  static long counts[64];\n"
    "- counts[id + 1] = 1;\n"
    "+ counts[id] = 1;\n")
EXAMPLE(DEAD_LOCAL, IN_MASTER,
    "- start_copy(); /* passes its own local array to athread_spawn, and returns */\n"
    "+ double row[256] = {0};\n"
    "+ athread_spawn(copy, row);\n"
    "  athread_join();\n")
EXAMPLE(USE_AFTER_FREE, IN_MASTER,
    "  double *row = calloc(256, sizeof *row);\n"
    "- free(row);\n"
    "  athread_spawn(copy, row);\n"
    "  athread_join();\n"
    "+ free(row);\n")
EXAMPLE(MASTER_LDM_ACCESS, IN_MASTER,
    "  double *address;\n"
    "  athread_spawn(locate, &address); /* core 0 stores the address of its `result` */\n"
    "  athread_join();\n"
    "- printf(\"%g\\n\", *address);\n"
    "+ extern __thread double result;\n"
    "+ printf(\"%g\\n\", h2ldm(result, 0, 0));\n")
EXAMPLE(VECTOR_UNALIGNED, IN_KERNEL,
    "  doublev4 right;\n"
    "  memset(tile, 0, sizeof tile);\n"
    "- simd_load(right, tile + 1);\n"
    "+ simd_loadu(right, tile + 1);\n"
    "  simd_store(right, tile + 8);\n")
EXAMPLE(SCALAR_UNALIGNED, IN_KERNEL,
    "  char *bytes = memset(tile, 0, sizeof tile);\n"
    "  double x;\n"
    "- x = *(double *)(bytes + 4);\n"
    "+ memcpy(&x, bytes + 4, sizeof x);\n"
    "  b[id][0] = x;\n")
EXAMPLE(RACE, IN_KERNEL,
    "+ int i;\n"
    "- total += a[id][0];\n"
    "+ b[id][0] = a[id][0];\n"
    "+ athread_syn(ARRAY_SCOPE, 0xffff);\n"
    "+ for (i = 0; i < 64 && id == 0; i++) total += b[i][0];\n")
EXAMPLE(MASTER_RACE, IN_MASTER,
    "  athread_spawn(fill, 0);\n"
    "- printf(\"%g\\n\", b[0][0]);\n"
    "  athread_join();\n"
    "+ printf(\"%g\\n\", b[0][0]);\n")
EXAMPLE(BROADCAST_RACE, IN_KERNEL,
    "  if (id == 0) {\n"
    "      athread_get(BCAST_MODE, a, tile, sizeof tile, &reply, 0xff, 0, 0);\n"
    "      while (reply != 1);\n"
    "  }\n"
    "+ athread_syn(ARRAY_SCOPE, 0xffff);\n"
    "  b[id][0] = 2 * tile[id];\n")
EXAMPLE(STALE_CACHE, IN_PRO_KERNEL,
    "- static double total;\n"
    "+ static __uncached double total;\n"
    "  tile[0] = total;\n"
    "  CRTS_ssync_array();\n"
    "  if (id == 0) total = 1;\n"
    "  CRTS_ssync_array();\n"
    "  tile[1] = total;\n")
EXAMPLE(SAME_VALUE_STORE, IN_KERNEL,
    "- total = 1;\n"
    "+ if (id == 0) total = 1;\n")
EXAMPLE(MESSAGE_UNREAD, IN_KERNEL,
    "  doublev4 value = id;\n"
    "  if (id % 8 == 0) simd_putr(value, 8);\n"
    "- else if (id % 8 < 4) value = simd_getr(value);\n"
    "+ else value = simd_getr(value);\n")
EXAMPLE(SLAVE_EXIT, IN_KERNEL,
    "- if (id >= 60) exit(0);\n"
    "+ if (id >= 60) return;\n"
    "  b[id][0] = 2 * a[id][0];\n")
EXAMPLE(UNCHECKED, IN_SHELL,
    "- gcc -c helper.c\n"
    "+ sw5cc -slave -c helper.c\n")
/* clang-format on */

/* Programs have gigabytes of static arrays, and x86-64 code reaches 2 GB. So large arrays go last in the
 * program, and are found through the GOT. LLVM's medium code model would slow every access to a constant or a
 * global. */
#ifndef SWEMU_COMPILER_LOWER_MEMORY_FAR_DATA_H
#define SWEMU_COMPILER_LOWER_MEMORY_FAR_DATA_H

#include <llvm-c/Types.h>

/* Just before code is generated. */
void far_data_move(LLVMModuleRef module);

/* Says in the finished ELF object what LLVM has no way to say. */
void far_data_mark(char *object);

#endif

/* Both slave files and the master include these tentative definitions. */
__thread_local int in_header;
__thread_local double header_array[8];
int failures[64];

#define CHECK(condition) ((condition) ? 0 : (failures[_MYID] = __LINE__))

/* One STREAM measurement: each core moves `rounds` requests of each array through its LDM, one after another.
 */
#define MOST_REQUEST_BYTES 24576

enum operation {
    COPY,
    SCALE,
    ADD,
    TRIAD,
};

struct job {
    char *arrays[3];  /* the result, and the two operands */
    long round_bytes; /* from one of a core's requests to its next */
    long core_bytes;  /* from one core's first request to the next core's */
    int operation;
    int broadcast; /* core 0 alone fetches, for all; nothing is stored */
    int request_bytes;
    int block_bytes;
    int gap_bytes;
    int rounds;
};

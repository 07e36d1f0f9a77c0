#define ROUNDS 200

extern double values[64];
extern volatile double parts[64], total;

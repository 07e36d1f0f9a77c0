/* The argument of the kernel `smooth`: out[i] is the mean of in[i], in[i + 1] and in[i + 2]. */
struct smoothing {
    const double *in;
    double *out;
    int count;
};

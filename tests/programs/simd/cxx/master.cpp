#include <algorithm>
#include <cmath>
#include <complex>
#include <iostream>
#include <limits>
#include <vector>
extern "C" {
#include <simd.h>
}

namespace physics {
struct particle {
    doublev4 position;
    floatv4 speed;
    particle(double start) : position(start), speed(position * 0.5) {}
    floatv4 moved(const doublev4 &time) const { return position + speed * time; }
};
}

static const char *kind(double) { return "scalar"; }
static const char *kind(floatv4) { return "floatv4"; }
static const char *kind(doublev4) { return "doublev4"; }

template <typename T> static T twice(T value)
{
    doublev4 two = floatv4(2);
    return value * two;
}

int main()
{
    doublev4 listed = {1, 2, 3, 4}, loaded;
    floatv4 narrow = listed;
    std::vector<double> values(5, 1.5);
    physics::particle particle(2);
    simd_print_floatv4(particle.moved(narrow));
    simd_loadu(loaded, &values[1]);
    simd_print_doublev4(twice(loaded));
    simd_print_doublev4(simd_vsellt(narrow - 2.5, simd_set_floatv4(5, 6, 7, 8), 0));
    simd_print_int256(static_cast<int256>(1) << 64);
    double lane = std::max(listed[2], static_cast<double>(narrow));
    long double large = std::numeric_limits<long double>::max();
    std::cout << kind(narrow * 2.0) << ' ' << kind(narrow + listed) << ' ' << kind(lane) << ' ' << lane << ' '
              << (std::abs(std::complex<long double>(3, 4)) * 2 < large) << std::endl;
}

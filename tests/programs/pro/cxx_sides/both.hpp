#include <crts.h>
#include <tuple>

#ifdef __sw_slave__
#define SIDE 2
#else
#define SIDE 1
#endif

int plain_side();
__attribute__((noinline)) inline int inline_side() { return SIDE; }

inline long &shared_count()
{
    static long count;
    return count;
}

template <class T> struct Box {
    static inline T shared = 0;
    __attribute__((noinline)) static int side() { return SIDE; }
};

struct Shape {
    virtual ~Shape() {}
    virtual int side() const { return SIDE; }
};

/* Its vtable and type information are in one file of each side. */
struct Square : virtual Shape {
    int side() const override;
};

__attribute__((noinline)) inline int side_of(const Shape &shape)
{
    return shape.side() + (dynamic_cast<const Square *>(&shape) ? 100 : 0);
}

inline int from_table(int index)
{
    static int (*const table[])() = {inline_side, Box<int>::side};
    return table[index]();
}

inline void show_sides(int index)
{
    printf("%d %d %d %d %d %d\n", plain_side(), inline_side(), Box<long>::side(), side_of(Shape()),
           side_of(Square()), from_table(index));
}

/* Barriers and register messages. */
#include "kernel_test.h"

#include "abi/hooks.h"

enum {
    ROUNDS = 200,
    BURST = 1000
};

static long values[64];
static int mistakes[64];

static void expect_no_mistakes(void (*kernel)(void))
{
    memset(values, 0, sizeof values);
    memset(mistakes, -1, sizeof mistakes);
    run_kernel(kernel);
    for (int core = 0; core < 64; core++) {
        assert_int_equal(mistakes[core], 0);
    }
}

/* Each round, a core writes, meets, reads its partner's value, and meets again. */
static void exchange(scope which, int mask, int partner)
{
    mistakes[_MYID] = 0;
    for (int round = 1; round <= ROUNDS; round++) {
        values[_MYID] = round;
        athread_syn(which, mask);
        mistakes[_MYID] += values[partner] != round;
        athread_syn(which, mask);
    }
}

static void across_the_array(void)
{
    exchange(ARRAY_SCOPE, 0xffff, 63 - _MYID);
}

static void along_rows(void)
{
    exchange(ROW_SCOPE, 0xff, _MYID ^ 7);
}

static void in_half_columns(void)
{
    exchange(COL_SCOPE, _ROW < 4 ? 0x0f : 0xf0, _MYID ^ 24);
}

static void in_a_corner(void)
{
    mistakes[_MYID] = 0;
    if (_ROW < 7 && _COL < 3) {
        exchange(ARRAY_SCOPE, 0x077f, (6 - _ROW) * 8 + 2 - _COL);
    }
}

static void barriers_order_the_cores_in_their_masks(void **state)
{
    expect_no_mistakes(across_the_array);
    expect_no_mistakes(along_rows);
    expect_no_mistakes(in_half_columns);
    expect_no_mistakes(in_a_corner);
}

static void put(int direction, int destination, uint64_t value)
{
    struct swemu_out_port *port = &swemu_ports.out[direction];
    *port->next = (struct swemu_register){{value, 0, 0, ~value}};
    if (port->next == port->end || port->destination != (uint64_t)destination) {
        swemu_mesh_send(direction, destination);
    } else {
        __atomic_store_n(&port->next, port->next + 1, __ATOMIC_RELEASE);
    }
}

static void expect_message(int direction, uint64_t value)
{
    if (swemu_ports.in[direction].next == swemu_ports.in[direction].end) {
        swemu_mesh_receive(direction);
    }
    struct swemu_register got = *swemu_ports.in[direction].next++;
    mistakes[_MYID] += got.lanes[0] != value || got.lanes[3] != ~value;
}

static void rings(void)
{
    mistakes[_MYID] = 0;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        put(SWEMU_ROW, (_COL + 1) % 8, round * 64 + _MYID);
        put(SWEMU_COLUMN, (_ROW + 1) % 8, round * 64 + _MYID);
        expect_message(SWEMU_COLUMN, round * 64 + (_MYID + 56) % 64);
        expect_message(SWEMU_ROW, round * 64 + _ROW * 8 + (_COL + 7) % 8);
    }
}

/* Senders take turns with no barrier between them, as GEMM kernels do. */
static void broadcasts_in_turn(void)
{
    mistakes[_MYID] = 0;
    for (int sender = 0; sender < 8; sender++) {
        for (uint64_t i = 0; i < BURST; i++) {
            for (int direction = 0; direction < 2; direction++) {
                if ((direction == SWEMU_ROW ? _COL : _ROW) == sender) {
                    put(direction, 8, i * 8 + sender);
                } else {
                    expect_message(direction, i * 8 + sender);
                }
            }
        }
    }
}

static void messages_arrive_whole_and_in_order(void **state)
{
    expect_no_mistakes(rings);
    expect_no_mistakes(broadcasts_in_turn);
}

static void count_together(void)
{
    for (int round = 0; round < ROUNDS; round++) {
        atomic_inc1_l(&values[0]);
    }
    athread_syn(ARRAY_SCOPE, 0xffff);
    mistakes[_MYID] = values[0] != 64L * ROUNDS;
}

static void atomics_lose_no_update(void **state)
{
    expect_no_mistakes(count_together);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(barriers_order_the_cores_in_their_masks),
        cmocka_unit_test(messages_arrive_whole_and_in_order),
        cmocka_unit_test(atomics_lose_no_update),
    };
    return cmocka_run_group_tests(tests, start_cores, NULL);
}

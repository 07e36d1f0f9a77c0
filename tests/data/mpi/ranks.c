/* Two ranks use the special ranks by their numbers on the machine: -1 is nobody, -2 anybody, -3 the root. */
#include <mpi.h>
#include <stdio.h>

#define EXPECT(condition) \
    if (!(condition))     \
    printf("line %d: not %s\n", __LINE__, #condition)

static int me, other;

static void point_to_point(void)
{
    int got = 7, flag, index, count, indices[3];
    MPI_Status status, all[3];
    MPI_Request requests[3];
    MPI_Message message;
    MPI_Send(&me, 1, MPI_INT, -1, 0, MPI_COMM_WORLD);
    MPI_Recv(&got, 1, MPI_INT, -1, 0, MPI_COMM_WORLD, &status);
    EXPECT(got == 7 && status.MPI_SOURCE == -1 && status.MPI_TAG == MPI_ANY_TAG);
    MPI_Sendrecv(&me, 1, MPI_INT, other, 1, &got, 1, MPI_INT, -2, 1, MPI_COMM_WORLD, &status);
    EXPECT(got == other && status.MPI_SOURCE == other);
    MPI_Sendrecv_replace(&got, 1, MPI_INT, -1, 0, -1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Mprobe(-1, 0, MPI_COMM_WORLD, &message, &status);
    EXPECT(message == MPI_MESSAGE_NO_PROC && status.MPI_SOURCE == -1);
    status.MPI_SOURCE = 5;
    MPI_Mrecv(&got, 1, MPI_INT, &message, &status);
    EXPECT(status.MPI_SOURCE == -1);

#if OMPI_MAJOR_VERSION >= 5
    MPI_Isendrecv(&me, 1, MPI_INT, other, 3, &got, 1, MPI_INT, -2, 3, MPI_COMM_WORLD, requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
#endif

    /* A test that fails leaves the status alone. */
    MPI_Irecv(&got, 1, MPI_INT, -2, 2, MPI_COMM_WORLD, &requests[0]);
    MPI_Test(&requests[0], &flag, &status);
    EXPECT(!flag && status.MPI_SOURCE == -1);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Send(&me, 1, MPI_INT, other, 2, MPI_COMM_WORLD);
    MPI_Irecv(&flag, 1, MPI_INT, -1, 2, MPI_COMM_WORLD, &requests[1]);
    requests[2] = MPI_REQUEST_NULL;
    MPI_Waitall(3, requests, all);
    EXPECT(all[0].MPI_SOURCE == other && all[1].MPI_SOURCE == -1 && all[2].MPI_SOURCE == -2);
    MPI_Waitany(3, requests, &index, &status);
    EXPECT(index == MPI_UNDEFINED && status.MPI_SOURCE == -2);

    MPI_Recv_init(&got, 1, MPI_INT, -1, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Start(&requests[1]);
    all[1].MPI_SOURCE = -1;
    MPI_Waitsome(3, requests, &count, indices, all);
    EXPECT(count == 1 && all[0].MPI_SOURCE == -1 && all[1].MPI_SOURCE == -1 && all[2].MPI_SOURCE == -2);
    MPI_Request_free(&requests[1]);
}

static int query(void *calls, MPI_Status *status)
{
    status->MPI_SOURCE = -1;
    return ++*(int *)calls, MPI_SUCCESS;
}

static int release(void *calls)
{
    return *(int *)calls += 10, MPI_SUCCESS;
}

static int cancel(void *calls, int is_complete)
{
    return *(int *)calls += is_complete ? 0 : 100, MPI_SUCCESS;
}

static void generalized_request(void)
{
    int calls = 0;
    MPI_Request request;
    MPI_Status status;
    MPI_Grequest_start(query, release, cancel, &calls, &request);
    MPI_Cancel(&request);
    MPI_Grequest_complete(request);
    MPI_Wait(&request, &status);
    EXPECT(status.MPI_SOURCE == -1 && calls == 111);
}

static void topologies_and_groups(void)
{
    static const int ranks[] = {1, -1, 0};
    int two = 2, no = 0, before, after, found[3], *value, flag, edge[2], weights[2] = {1, 1};
    MPI_Comm line, graph;
    MPI_Group group;
    MPI_Cart_create(MPI_COMM_WORLD, 1, &two, &no, 0, &line);
    MPI_Cart_shift(line, 0, 1, &before, &after);
    EXPECT(before == (me ? 0 : -1) && after == (me ? -1 : 1));
    MPI_Cart_shift(line, 0, 2, &before, &before);
    EXPECT(before == -1);
    MPI_Comm_group(MPI_COMM_WORLD, &group);
    MPI_Group_translate_ranks(group, 3, ranks, group, found);
    EXPECT(found[0] == 1 && found[1] == -1 && found[2] == 0);
    MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &me, weights, &other, weights, MPI_INFO_NULL, 0, &graph);
    edge[1] = -1;
    MPI_Dist_graph_neighbors(graph, 1, found, weights, 2, edge, weights);
    EXPECT(found[0] == other && edge[0] == other && edge[1] == -1);
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_HOST, &value, &flag);
    EXPECT(flag && *value == -1);
    MPI_Attr_get(MPI_COMM_WORLD, MPI_IO, &value, &flag);
    EXPECT(flag && *value == -2);
}

static void windows_and_intercommunicators(void)
{
    int *cell, got = 7, unit, number = me ? 0 : 42;
    MPI_Aint bytes;
    MPI_Win window;
    MPI_Comm both;
    MPI_Win_allocate_shared(sizeof *cell, sizeof *cell, MPI_INFO_NULL, MPI_COMM_WORLD, &cell, &window);
    *cell = 10 + me;
    MPI_Win_fence(0, window);
    MPI_Put(&got, 1, MPI_INT, -1, 0, 1, MPI_INT, window);
    MPI_Get_accumulate(&got, 1, MPI_INT, &got, 1, MPI_INT, -1, 0, 1, MPI_INT, MPI_SUM, window);
    MPI_Win_fence(0, window);
    MPI_Win_shared_query(window, -1, &bytes, &unit, &cell);
    EXPECT(got == 7 && *cell == 10);
    MPI_Win_free(&window);
    MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, other, 9, &both);
    MPI_Bcast(&number, 1, MPI_INT, me ? 0 : -3, both);
    EXPECT(number == 42);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    other = 1 - me;
    point_to_point();
    generalized_request();
    topologies_and_groups();
    windows_and_intercommunicators();
    if (me == 0)
        printf("%d %d %d\n", MPI_PROC_NULL, MPI_ANY_SOURCE, MPI_ROOT);
    return MPI_Finalize();
}

"""Every row of docs/from-c.md, on 4 ranks. Each rank writes what it sees to a file of its own."""
import socket
import sys

import numpy as np
from mpi4py import MPI

W = MPI.COMM_WORLD
if len(sys.argv) > 1:
    W.Abort(42)
rank, size = W.Get_rank(), W.Get_size()
left, right = (rank - 1) % size, (rank + 1) % size
mine = np.arange(12, dtype="i") + 100 * rank
got = np.zeros(16, dtype="i")
counts = [1, 2, 3, 4]
out = open(f"rank{rank}", "w")


def show(row, *values):
    print(row, *map(int, values), file=out)


def show_got(row, n):
    show(row, *got[:n])
    got[:] = 0


def job():
    show("MPI_Init_thread", MPI.Query_thread() == MPI.THREAD_MULTIPLE)
    show("MPI_COMM_WORLD", size)
    show("MPI_Comm_rank", rank, size)
    if rank == 1:
        show("MPI_COMM_SELF", MPI.COMM_SELF.Get_size())
    memory = MPI.Alloc_mem(4)
    W.Sendrecv(mine[:1], right, 0, [memory, MPI.INT], left, 0)
    show("MPI_Alloc_mem", *np.frombuffer(memory, dtype="i"))
    MPI.Free_mem(memory)
    start = MPI.Wtime()
    show("MPI_Wtime", MPI.Wtime() >= start, socket.gethostname().startswith(MPI.Get_processor_name()))
    try:
        W.Sendrecv(mine[:2], right, 0, np.zeros(1, dtype="i"), left, 0)
    except MPI.Exception as e:
        show("MPI_Error_class", e.Get_error_class() == MPI.ERR_TRUNCATE, "truncated" in e.Get_error_string())


def messages():
    r = [W.Irecv(got[:1], left, 0), W.Irecv(got[1:2], left, 0)]
    W.Barrier()
    W.Send(mine[:1], right, 0)
    W.Rsend(mine[1:2], right, 0)
    MPI.Request.Waitall(r)
    show_got("MPI_Send", 2)

    r = W.Issend(mine[:1], right, 0)
    done = r.Test()
    W.Barrier()
    W.Recv(got, left, 0)
    r.Wait()
    show_got("MPI_Recv", 2)
    r = W.Irecv(got, left, 0)
    W.Ssend(mine[2:3], right, 0)
    r.Wait()
    show("MPI_Ssend", done, got[0])

    W.Sendrecv(mine[:2], right, 5, got, left, 5)
    show("MPI_Sendrecv", *got[:2])
    W.Sendrecv_replace(got[:2], right, 0, left, 0)
    show_got("MPI_Sendrecv_replace", 2)

    MPI.Attach_buffer(bytearray(1024))
    n = mine[3:4].copy()
    W.Bsend(n, right, 0)
    n[0] = -1
    W.Recv(got, left, 0)
    show_got("MPI_Bsend", 1)

    status = MPI.Status()
    r = W.Isend(mine[:6], right, 7)
    W.Probe(left, 7, status)
    show("MPI_Probe", status.Get_count(MPI.INT), W.Iprobe(left, 8))
    point = MPI.INT.Create_contiguous(3).Commit()
    message = W.Mprobe(MPI.ANY_SOURCE, MPI.ANY_TAG, status)
    show("MPI_SOURCE", status.Get_source(), status.Get_tag())
    message.Recv([got, 2, point], status)
    show_got("MPI_Mprobe", 6)
    show("MPI_Get_count", status.Get_count(point))
    r.Wait()
    W.Recv(got, MPI.PROC_NULL, 0, status)
    show("MPI_ANY_SOURCE", got[0], status.Get_source() == MPI.PROC_NULL, status.Get_tag() == MPI.ANY_TAG)
    W.Barrier()


def requests():
    MPI.Request.Waitall([W.Irecv(got, left, 0), W.Isend(mine[:2], right, 0)])
    show_got("MPI_Isend", 2)

    r, status = [W.Irecv(got, left, 9), W.Isend(mine, MPI.PROC_NULL)], MPI.Status()
    show("MPI_Waitall", MPI.Request.Waitany(r))
    done = r[0].Test()
    r[0].Cancel()
    r[0].Wait(status)
    show("MPI_Wait", done, status.Is_cancelled())

    bound = W.Get_attr(MPI.TAG_UB)
    W.Sendrecv(mine[:1], right, bound, got, left, bound)
    show("MPI_UNDEFINED", MPI.Request.Waitany([MPI.REQUEST_NULL]) == MPI.UNDEFINED, got[0])

    r = [MPI.REQUEST_NULL, W.Isend(mine, MPI.PROC_NULL)]
    completions = sum(len(MPI.Request.Testsome(r) or []) for _ in range(2))
    MPI.Request.Testany(r)
    show("MPI_Testall", completions, MPI.Request.Testall(r), MPI.Request.Waitsome(r) is None)

    r = [W.Recv_init(got, left, 0), W.Send_init(mine[:2], right, 0)]
    MPI.Prequest.Startall(r)
    MPI.Request.Waitall(r)
    show_got("MPI_Send_init", 2)
    sides = [1, 1], [0, 4], [MPI.INT, MPI.INT]
    W.Create_cart([size], [True]).Neighbor_alltoallw([mine, *sides], [got, *sides])
    show_got("MPI_Send_init", 2)


def both(call, twin, n, *args):
    """Shows a collective, and then its nonblocking twin."""
    call(*args)
    show_got("MPI_" + call.__name__, n)
    twin(*args).Wait()
    show_got("MPI_" + call.__name__, n)


def collectives():
    W.Barrier()
    W.Ibarrier().Wait()
    show("MPI_Barrier")
    own = rank + 1
    both(W.Bcast, W.Ibcast, 2, (mine if rank == 1 else got)[:2], 1)
    both(W.Reduce, W.Ireduce, 2, mine[:2], got[:2], MPI.SUM, 1)
    both(W.Allreduce, W.Iallreduce, 2, mine[:2], got[:2])
    both(W.Scan, W.Iscan, 2, mine[:2], got[:2])
    both(W.Exscan, W.Iexscan, 2 if rank else 0, mine[:2], got[:2])
    both(W.Reduce_scatter_block, W.Ireduce_scatter_block, 2, mine[:8], got[:2])
    both(W.Gather, W.Igather, 8, mine[:2], got[:8], 1)
    both(W.Gatherv, W.Igatherv, 10, mine[:own], [got, counts], 1)
    both(W.Scatter, W.Iscatter, 2, mine[:8], got[:2], 1)
    both(W.Scatterv, W.Iscatterv, own, [mine, counts], got[:own], 1)
    both(W.Allgather, W.Iallgather, 8, mine[:2], got[:8])
    both(W.Allgatherv, W.Iallgatherv, 10, mine[:own], [got, counts])
    both(W.Alltoall, W.Ialltoall, 8, mine[:8], got[:8])
    both(W.Alltoallv, W.Ialltoallv, 4 * own, [mine, counts], [got, [own] * 4])
    got[rank] = mine[1]
    W.Allgather(MPI.IN_PLACE, got[:4])
    show_got("MPI_IN_PLACE", 4)


def reduced(value, op):
    array = np.array([value], dtype="i")
    W.Allreduce(MPI.IN_PLACE, array, op)
    return array[0]


def first(a, b, _):
    b[:] = a


def ops():
    v, pair = rank + 4, np.array([rank % 2, rank], dtype="i")
    show("MPI_SUM", *(reduced(v, op) for op in (MPI.SUM, MPI.PROD, MPI.MIN, MPI.MAX)))
    show("MPI_BAND", *(reduced(v, op) for op in (MPI.BAND, MPI.BOR, MPI.BXOR)))
    show("MPI_LAND", *(reduced(rank > 0, op) for op in (MPI.LAND, MPI.LOR)))
    show("MPI_Op_create", reduced(rank > 0, MPI.LXOR), reduced(v, MPI.Op.Create(first)))
    W.Allreduce([pair, MPI.TWOINT], [got[:2], MPI.TWOINT], MPI.MINLOC)
    W.Allreduce([pair, MPI.TWOINT], [got[2:4], MPI.TWOINT], MPI.MAXLOC)
    show_got("MPI_MINLOC", 4)


def show_place(row, c):
    if c == MPI.COMM_NULL:
        return show(row, -1, 0)
    show(row, c.Get_rank(), c.Get_size())
    c.Free()


def communicators():
    show_place("MPI_Comm_dup", W.Dup())
    show_place("MPI_Comm_split", W.Split(rank % 2 if rank else MPI.UNDEFINED, -rank))
    show_place("MPI_Comm_split_type", W.Split_type(MPI.COMM_TYPE_SHARED))
    show_place("MPI_Comm_create", W.Create(W.Get_group().Incl([1, 3])))
    show("MPI_Dims_create", *MPI.Compute_dims(12, 2))
    grid = W.Create_cart([2, 2], [True, False])
    show("MPI_Cart_get", *sum(grid.Get_topo(), []))
    show("MPI_Cart_coords", *grid.Get_coords(2), grid.Get_cart_rank([3, 1]))
    show("MPI_Cart_shift", *(-1 if r == MPI.PROC_NULL else r for r in grid.Shift(1, 1)))
    show_place("MPI_Cart_shift", grid.Sub([True, False]))


def pass_on(row, datatype, n):
    W.Sendrecv([mine, 1, datatype.Commit()], right, 0, got, left, 0)
    show_got(row, n)


def datatypes():
    a = np.array([(rank, ord("a") + rank)], dtype=[("x", "f8"), ("c", "u1")])
    x, c = np.zeros(1), np.zeros(1, dtype="u1")
    W.Sendrecv(a["x"].copy(), right, 0, x, left, 0)
    W.Sendrecv(a["c"].copy(), right, 0, c, left, 0)
    show("MPI_DOUBLE", *x, *c)
    struct = MPI.Datatype.Create_struct([1, 1], [0, 8], [MPI.DOUBLE, MPI.BYTE]).Commit()
    W.Sendrecv_replace([a, 1, struct], left, 0, right, 0)
    show("MPI_Type_contiguous", *a[0])
    pass_on("MPI_Type_vector", MPI.INT.Create_vector(3, 2, 4), 6)
    pass_on("MPI_Type_create_subarray", MPI.INT.Create_subarray([3, 4], [2, 3], [1, 0]), 6)
    pass_on("MPI_Type_indexed", MPI.INT.Create_indexed([2, 1], [7, 2]), 3)
    if rank % 2:
        received = W.recv(source=left)
    W.send({"value": mine[5]}, right)
    if rank % 2 == 0:
        received = W.recv(source=left)
    show("MPI_Pack", received["value"])


def windows():
    w = MPI.Win.Allocate(16, 4, comm=W)
    local = np.frombuffer(w.tomemory(), dtype="i")
    local[:] = mine[:4]
    w.Fence()
    w.Put(mine[7:8], right, 1)
    w.Get(got[:2], right, 2)
    w.Fence(MPI.MODE_NOSUCCEED)
    show_got("MPI_Put", 2)

    nine, eleven = np.array([9], dtype="i"), np.array([11], dtype="i")
    w.Lock(right)
    w.Accumulate(mine[5:6], right, 0, MPI.SUM)
    w.Flush(right)
    w.Get_accumulate(mine[:2], got[:2], right, 0, MPI.MAX)
    w.Unlock(right)
    show_got("MPI_Accumulate", 2)
    w.Lock(right, MPI.LOCK_SHARED)
    w.Fetch_and_op(nine, got[:1], right, 2, MPI.REPLACE)
    w.Unlock(right)
    show_got("MPI_Win_lock", 1)
    w.Lock_all()
    w.Compare_and_swap(eleven, nine, got[:1], right, 2)
    w.Flush_all()
    show("MPI_Fetch_and_op", got[0])
    w.Fetch_and_op(nine, got[:1], right, 2, MPI.NO_OP)
    w.Unlock_all()
    show("MPI_Win_lock_all", got[0])
    show_got("MPI_REPLACE", 1)
    W.Barrier()
    show("MPI_Win_allocate", *local)
    w.Free()

    w = MPI.Win.Allocate_shared(4, 4, comm=W)
    np.frombuffer(w.tomemory(), dtype="i")[0] = mine[6]
    w.Fence()
    show("MPI_Win_allocate_shared", *np.frombuffer(w.Shared_query(left)[0], dtype="i"))
    w.Free()


def files():
    column = MPI.INT.Create_subarray([2, 4], [2, 1], [0, rank]).Commit()
    f = MPI.File.Open(W, "data", MPI.MODE_CREATE | MPI.MODE_WRONLY)
    f.Write_ordered(mine[: rank + 1])
    f.Write_at(72 + 4 * rank, mine[9:10])
    f.Set_view(40, MPI.INT, column)
    f.Write_all(mine[:2])
    f.Close()
    W.Barrier()

    f = MPI.File.Open(W, "data")
    show("MPI_File_open", f.Get_size())
    f.Read_at(40, got[:12])
    show_got("MPI_File_write_at", 12)
    f.Read_ordered(got[: 4 - rank])
    show_got("MPI_File_write_ordered", 4 - rank)
    f.Set_view(40, MPI.INT, column)
    f.Read_all(got[:2])
    show_got("MPI_File_set_view", 2)
    f.Close()


for part in job, messages, requests, collectives, ops, communicators, datatypes, windows, files:
    part()
show("MPI_Init")
out.close()

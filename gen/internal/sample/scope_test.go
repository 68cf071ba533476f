package sample

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
	"github.com/mpivet/mpivet/runtime/scope"
)

// here returns the caller's file and line, moved by offset lines.
func here(offset int) string {
	_, _, line, _ := runtime.Caller(1)
	return fmt.Sprintf("scope_test.go:%d", line+offset)
}

// wantError checks an error's kind and words, and that it names no generated or internal file.
func wantError(t *testing.T, err, kind error, words ...string) {
	t.Helper()
	text := fmt.Sprint(err)
	if !errors.Is(err, kind) || strings.Contains(text, "_mpi.go") ||
		slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
		t.Errorf("got %v\nwant %v with %q", err, kind, words)
	}
}

func waited(r *mpi.Request) error {
	_, err := r.Wait()
	return err
}

func failure[T any](_ T, err error) error { return err }

func TestTrafficIsPrivate(t *testing.T) {
	mpitest.Run(t, 1, func(world *mpi.Comm) error {
		a, b := must(NewValues(world)), must(NewValues(world))
		c := must(a.Dup())
		sent := []*mpi.Request{
			a.IsendKeyed(cell(0), 0, 0), a.IsendMessage(cell(1), 0), b.IsendMessage(cell(2), 0),
			c.IsendMessage(cell(3), 0), world.Isend(cell(4), 0, 0),
		}
		var got Cell
		must(world.Recv(&got, mpi.AnySource, mpi.AnyTag))
		same(got, cell(4))
		same(received(c.RecvMessage(mpi.AnySource)), cell(3))
		same(received(b.RecvMessage(mpi.AnySource)), cell(2))
		same(received(a.RecvMessage(mpi.AnySource)), cell(1))
		same(received(a.RecvKeyed(mpi.AnySource, mpi.AnyTag)), cell(0))
		return mpi.WaitAll(sent...)
	})
}

func TestSplitFreeAndContext(t *testing.T) {
	mpitest.Run(t, 5, func(world *mpi.Comm) error {
		all := must(NewCoded(world))
		color := []int{0, 1, 0, 1, mpi.Undefined}[all.Rank()]
		half := must(all.Split(color, -all.Rank()))
		if color == mpi.Undefined {
			same(half, nil)
			wantError(t, half.SendMessage(Note{}, 0), mpi.ErrArgument, here(0))
			wantError(t, failure(half.BcastBcast(Note{}, 0)), mpi.ErrArgument)
			wantError(t, failure(half.AlltoallAlltoall(nil)), mpi.ErrArgument)
			return half.WithContext(t.Context()).Free()
		}
		peer := 1 - half.Rank()
		same(half.Size(), 2)
		same(received(half.SendrecvKeyed(notes(all.Rank()), peer, 1, peer, 1)), notes(all.Rank()^2))

		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, _, err := half.WithContext(ctx).RecvKeyed(peer, 2)
		wantError(t, err, context.Canceled)

		ok(half.Free())
		wantError(t, half.SendKeyed(nil, 0, 0), mpi.ErrClosed, here(0))
		return half.Free()
	})
}

func TestWrongCollective(t *testing.T) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		s := must(NewValues(world))
		if lines := []string{here(1), here(3)}; s.Rank() == 0 {
			wantError(t, s.BarrierStep(), mpi.ErrMismatch, "Values.BarrierStep", "Values.BarrierOther", lines[0], lines[1])
		} else {
			wantError(t, s.BarrierOther(), mpi.ErrMismatch, "Values.BarrierStep", "Values.BarrierOther", lines[0], lines[1])
		}
		return nil
	})
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		s := must(NewValues(world))
		if lines := []string{here(1), here(3)}; s.Rank() == 0 {
			wantError(t, failure(s.BcastBcast(Cell{}, 0)), mpi.ErrMismatch, "Values.BcastBcast", "Values.BcastTwin", lines[0], lines[1])
		} else {
			wantError(t, failure(s.BcastTwin(Cell{}, 0)), mpi.ErrMismatch, "Values.BcastBcast", "Values.BcastTwin", lines[0], lines[1])
		}
		return nil
	})
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		if lines := []string{here(1), here(3)}; world.Rank() == 0 {
			wantError(t, failure(NewValues(world)), mpi.ErrMismatch, "NewValues", "NewCoded", lines[0], lines[1])
		} else {
			wantError(t, failure(NewCoded(world)), mpi.ErrMismatch, "NewValues", "NewCoded", lines[0], lines[1])
		}
		return nil
	})
}

func TestDifferentDeclarations(t *testing.T) {
	for want, edit := range map[string]func(d *scope.Declaration){
		"field Message is float32 message, but on rank 0 it is Cell message": func(d *scope.Declaration) { d.Fields[0].Text = "float32 message" },
		"type Cell is int, but on rank 0 it is struct{Alive bool;":           func(d *scope.Declaration) { d.Types[0].Text = "int" },
		"field Message is missing":                                           func(d *scope.Declaration) { d.Fields = d.Fields[1:] },
		"field New is Cell message, but rank 0 has no such thing":            func(d *scope.Declaration) { d.Fields[0].Name = "New" },
		"field Alltoall stands where rank 0 has field Message":               func(d *scope.Declaration) { slices.Reverse(d.Fields) },
	} {
		mpitest.Run(t, 3, func(world *mpi.Comm) error {
			d := _Values_declaration
			d.Fields, d.Types = slices.Clone(d.Fields), slices.Clone(d.Types)
			if world.Rank() == 2 {
				edit(&d)
			}
			wantError(t, failure(scope.New(world, &d)), mpi.ErrMismatch, "NewValues", "ranks 0 and 2", want)
			return world.Barrier()
		})
	}
}

func TestErrorsNameTheUsersLine(t *testing.T) {
	mpitest.Run(t, 1, func(world *mpi.Comm) error {
		v, b, c, f := must(NewValues(world)), must(NewBuffers(world)), must(NewCoded(world)), must(newForms(world))
		ring := new(Chain)
		ring.Next = ring
		wantError(t, v.SendMessage(Cell{}, 1), mpi.ErrArgument, "Values.SendMessage", here(0))
		wantError(t, v.SendKeyed(Cell{}, 0, -1), mpi.ErrArgument, here(0))
		wantError(t, c.SendMessage(Note{}, 1), mpi.ErrArgument, here(0))
		wantError(t, f.SendChain(ring, 0), mpi.ErrBuffer, "forms.SendChain", "cyclic", here(0))
		wantError(t, waited(f.IsendChain(ring, 0)), mpi.ErrBuffer, "forms.IsendChain", "cyclic", here(0))
		wantError(t, waited(c.IrecvMessage(nil, 0)), mpi.ErrBuffer, "Coded.IrecvMessage", here(0))
		wantError(t, failure(v.AlltoallAlltoall(make([]Cell, 2))), mpi.ErrArgument, "2 values for 1 ranks", here(0))
		wantError(t, failure(b.ScatterScatter(nil, 0)), mpi.ErrArgument, "Buffers.ScatterScatter", "0 values for 1 ranks", here(0))
		wantError(t, failure(c.GatherGather(Note{}, 4)), mpi.ErrArgument, "Coded.GatherGather", here(0))
		wantError(t, failure(b.SendrecvMessageInto([]float64{1, 2}, 0, []float64{0}, 0)), mpi.ErrTruncated, here(0))

		kept := note(1)
		damaged := (*scope.Scope)(c).Field(0).Isend([]byte{9}, 0, 0)
		wantError(t, waited(c.IrecvMessage(&kept, 0)), mpi.ErrType, "cannot decode", here(0))
		same(kept, note(1))
		return waited(damaged)
	})
}

func TestOneRanksBadValueFailsTheCollective(t *testing.T) {
	mpitest.Run(t, 3, func(world *mpi.Comm) error {
		s, c := must(NewCoded(world)), new(Chain)
		if s.Rank() == 1 {
			c.Next = c
		}
		wantError(t, failure(s.AllgatherAllgather(c)), mpi.ErrBuffer, "cyclic", here(0))
		wantError(t, waited(s.IallgatherAllgather(c, new([]*Chain))), mpi.ErrBuffer, "cyclic", here(0))
		return failure(s.AllgatherAllgather(nil))
	})
}

func TestSendersMemory(t *testing.T) {
	mpitest.Run(t, 2, func(world *mpi.Comm) error {
		b, c := must(NewBuffers(world)), must(NewCoded(world))
		mine := Row{vec(b.Rank())}
		same(must(b.BcastBcast(mine, 0)), Row{vec(0)})
		same(mine, Row{vec(b.Rank())})

		// Parts of one array, but out of order.
		array := Row{vec(0), vec(1), vec(2)}
		same(must(b.ScatterScatter([]Row{array[:1], array[2:]}, 0)), Row{vec(2 * b.Rank())})

		v := note(2)
		sent := c.IsendMessage(v, c.Rank())
		clear(v.Ranks)
		same(received(c.RecvMessage(c.Rank())), note(2))
		return waited(sent)
	})
}

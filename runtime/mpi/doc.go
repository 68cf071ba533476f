// Package mpi passes messages between the ranks of a parallel job.
//
// A program hands its work to [Main], and a launcher such as mpigo starts it several times:
//
//	func main() {
//		mpi.Main(func(world *mpi.Comm) error {
//			sum, err := mpi.AllreduceValue(world, world.Rank(), mpi.Sum)
//			fmt.Println(world.Rank(), sum)
//			return err
//		})
//	}
//
// Every method may be called from any goroutine. Where this documentation is silent, the MPI
// standard's semantics hold. Errors name the rank, the call and its source line, and wrap one
// of the package's Err values.
//
// # Buffers
//
// A type is flat if it is a number other than uintptr, a bool, or an array or struct of flat
// types. With T flat, these are buffers:
//
//   - T and string can only be sent.
//   - *T holds one value.
//   - []T receives up to its length. A longer message is [ErrTruncated].
//   - A [View] selects some elements of a []T, and is a buffer as they would be.
//   - *[]T and *string are resized to fit the message. A slice reuses its capacity.
//   - Any other type that declares MarshalBinary, and UnmarshalBinary on its pointer, travels
//     through them, and is received through the pointer.
//
// Everything else, an untyped nil and a nil pointer included, is [ErrBuffer].
//
// Both sides must agree on the layout of an element: the same kinds at the same offsets, and
// the same size. Otherwise the receiver gets [ErrType]. Names do not count, and an array is its
// elements, so that *[3]float64 matches []float64.
//
// # Order
//
// Messages between two ranks on one communicator never overtake each other. All ranks call a
// communicator's collectives in the same order, one goroutine at a time.
package mpi

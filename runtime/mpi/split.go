package mpi

// Dup returns a communicator of the same ranks whose messages and collectives match none of c's.
// It is collective. The result has neither c's context nor its name.
func (c *Comm) Dup() (*Comm, error) {
	call := c.enter("Dup")
	made, err := call.Dup("")
	return (*Comm)(made), call.Exit(err)
}

// Split returns a communicator of the ranks that passed the same color, in order of key and then
// of their rank in c. It is collective. A color is not negative, or else [Undefined], which gives
// nil, nil. The result has neither c's context nor its name.
func (c *Comm) Split(color, key int) (*Comm, error) {
	call := c.enter("Split")
	made, err := call.Split("", color, key)
	return (*Comm)(made), call.Exit(err)
}

// SplitHost returns a communicator of the ranks that can share memory with this one,
// in the order of their ranks in c. It is collective.
func (c *Comm) SplitHost() (*Comm, error) {
	call := c.enter("SplitHost")
	made, err := call.SplitHost()
	return (*Comm)(made), call.Exit(err)
}

// Self returns a new communicator of this rank alone. It is not collective.
func (c *Comm) Self() (*Comm, error) {
	call := c.enter("Self")
	made, err := call.Self()
	return (*Comm)(made), call.Exit(err)
}

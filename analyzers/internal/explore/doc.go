// Package explore decides what to replay: which functions, on how many ranks, with which guesses, and for how long.
package explore

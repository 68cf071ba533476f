// Package swap has a test in which both ranks send first.
package swap

// Partner returns the rank with which rank trades.
func Partner(rank int) int { return rank ^ 1 }

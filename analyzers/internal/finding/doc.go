// Package finding collects the faults of all runs in a package, and makes one diagnostic of each mistake.
package finding

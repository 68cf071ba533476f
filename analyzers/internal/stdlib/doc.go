// Package stdlib stands in for the standard library, and for other code that replay does not run.
package stdlib

package app // want `^in generated code: example/app/made.go:5: typo: Teh is misspelt$`

func Barrier(int) {}

var teh int // want `^typo: teh is misspelt \[at example/app/app.go:5\]$`

func f() {
	go Barrier(teh) // want `^chain: goroutine runs Barrier \[chain: app.go:8: it starts here\] \[at example/app/app.go:8; also typo: teh is misspelt\]$` `^typo: .*; also chain: goroutine`
}

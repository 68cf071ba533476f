package code

import (
	"fmt"

	"github.com/mpivet/mpivet/analyzers/internal/ident"
)

// A Place is an instruction together with the calls that led to it.
type Place struct {
	Caller  *Place
	Func    *Func
	Pos     Pos
	Block   int32
	Site    uint64
	Frame   uint64 // the key of its frame
	IsDefer bool
	InLoop  bool // it or a caller is in a loop
}

// Visible returns the nearest place, from p outwards, that has source.
func (p *Place) Visible() *Place {
	for p.Pos.Line == 0 && p.Caller != nil {
		p = p.Caller
	}
	return p
}

// Entry returns the outermost function that leads to p.
func (p *Place) Entry() *Func {
	for p.Caller != nil && p.Caller.Caller != nil {
		p = p.Caller
	}
	return p.Func
}

// Deferred reports whether p runs under a defer statement.
func (p *Place) Deferred() bool { return p != nil && (p.IsDefer || p.Caller.Deferred()) }

// Stack names p by its instruction and those of its callers.
func (p *Place) Stack() uint64 {
	if p == nil {
		return 0
	}
	return ident.Mix(p.Caller.Stack(), p.Site)
}

// String returns the file and line of p.
func (p *Place) String() string {
	p = p.Visible()
	return fmt.Sprintf("%s:%d", p.Func.Pkg.Files[p.Pos.File], p.Pos.Line)
}

// Unless returns p, or nil if that has no source or is on the line of another place.
func (p *Place) Unless(other *Place) *Place {
	if p == nil || p.Visible().Pos.Line == 0 || other != nil && p.String() == other.String() {
		return nil
	}
	return p
}

// From names the line of p, and that of one of its callers if it is another.
func (p *Place) From(caller *Place) string {
	return p.String() + caller.Unless(p).Phrase(" (called from %s)")
}

// Phrase returns the format with p in it, or nothing if p is nil or has no source.
func (p *Place) Phrase(format string) string {
	if p.Unless(nil) == nil {
		return ""
	}
	return fmt.Sprintf(format, p)
}

// Instr returns the instruction at p, or nil at the end of a block.
func (p *Place) Instr() *Instr {
	instrs := p.Func.Blocks[p.Block].Instrs
	for i := range instrs {
		if p.Func.SiteOf(p.Block, i) == p.Site {
			return &instrs[i]
		}
	}
	return nil
}

// Beside returns another position in the frame of p, for a message.
func (p *Place) Beside(block int32, pos Pos) *Place {
	return &Place{Caller: p.Caller, Func: p.Func, Pos: pos, Block: block, Frame: p.Frame}
}

// IsBranch reports whether p is the condition that ends its block.
func (p *Place) IsBranch() bool {
	block := &p.Func.Blocks[p.Block]
	return len(block.Succs) == 2 && p.Site == p.Func.SiteOf(p.Block, len(block.Instrs))
}

// Loop returns the loop that a branch enters or lies in.
func (p *Place) Loop() *Loop {
	block := &p.Func.Blocks[p.Block]
	if len(block.Succs) == 2 && p.Func.EntersLoop(block) {
		block = &p.Func.Blocks[block.Succs[0].To]
	}
	return &p.Func.Loops[block.Loop]
}

// CommonCaller returns the innermost of a and its callers whose frame also leads to b.
func CommonCaller(a, b *Place) *Place {
	frames := map[uint64]bool{}
	for ; b != nil; b = b.Caller {
		frames[b.Frame] = true
	}
	for !frames[a.Frame] && a.Caller != nil {
		a = a.Caller
	}
	return a
}

// A Position is a place in the source of any package.
type Position struct {
	Pkg, File string
	Line, Col int32
}

// Position returns where in the package's source pos is.
func (p *Package) Position(pos Pos) Position {
	return Position{p.Path, p.Files[pos.File], pos.Line, pos.Col}
}

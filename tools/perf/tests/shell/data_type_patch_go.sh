#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# data types: a patch of Go keeps its meaning
#
# The comments in the program say what is expected; see lib/forced_layouts.py.

# shellcheck source=lib/data_type.sh
. "$(dirname "$0")/lib/data_type.sh"
need_feature dwarf
need_tools git patch go

mkdir store
printf 'module example.org/prog\n\ngo 1.18\n' > go.mod
cat > store/store.go <<'END'
package store

import "sync"

// force example.org/prog/store.Shard: Hits +56 Mutex low Name high
type Shard struct {
	sync.Mutex
	// Name is unique.
	Name      string `json:"name"`
	low, high int
	Hits      int64 // under the lock
}

// force example.org/prog/store.Range: To From
type Range struct{ From, To int }

func NewShard() *Shard    { return &Shard{sync.Mutex{}, "a", 1, 2, 3} }
func (s *Shard) Sum() int { return s.low*10 + s.high }
END
cat > twin.go <<'END'
package main

type wire struct { // refuses main.Model: same fields
	ID   int `json:"id"`
	Rank int
}
END
cat > main.go <<'END'
package main

import (
	"fmt"
	"unsafe"

	"example.org/prog/store"
)

type (
	// force main.Pair: b +8 a
	Pair struct {
		a int
		b int
	}
	Pairs []*Pair
	// force main.Shown: y x
	Shown struct{ x, y int }
	// force main.Inner: q p
	Inner struct{ p, q int }
	Outer struct{ part Inner }
	// force main.Model: Rank ID
	Model struct{ ID, Rank int }
	// force main.Raw: hi lo
	Raw struct{ lo, hi int32 }
	// force main.Line: tail +64 head
	Line struct{ head, tail int }
	// force main.Item: w v
	Item        struct{ v, w int }
	List[T any] []T
)

var model Model
var raw Raw
var line Line
var _ [64 - unsafe.Sizeof(Line{})]byte // refuses main.Line: depends on its size

func newShown() Shown { return Shown{x: 1, y: 2} }

func main() {
	shard := store.NewShard()
	ranges := map[string]store.Range{"a": {1, 2}}
	pairs := Pairs{{3, 4}, {a: 5}}
	one := Pair{6, 7}
	items := List[Item]{{8, 9}} // refuses main.Item: no keys
	shown := newShown()
	var outer Outer

	fmt.Println(shard.Name, shard.Sum(), shard.Hits, ranges["a"].From, pairs[0].a, one.b)
	fmt.Println(items[0].v, model.ID, line.head)
	fmt.Println(shown)                          // refuses main.Shown: Println
	fmt.Printf("%v\n", outer)                   // refuses main.Inner: Printf
	fmt.Println(*(*int32)(unsafe.Pointer(&raw))) // refuses main.Raw: Pointer
}
END
python3 "$lib/forced_layouts.py" 'CGO_ENABLED=0 go build -gcflags="-N -l" -o prog' || fail "Go"

assert_match "the tag goes with its field" 'Name +string .json:"name".' \
	"$(grep -A1 'Name is unique' store/store.go)"

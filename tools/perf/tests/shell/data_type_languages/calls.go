// SPDX-License-Identifier: GPL-2.0

// Pointers that only Go's calling convention and its runtime's routines give a type.
package main

type Item struct {
	id, price int
	next      *Item
}

type Store struct {
	count int
	first *Item
}

type Large struct{ words [40]int }

var kept *Store

//go:noinline
func both(scale float64, name string, store *Store) (*Store, *Item) {
	return store, store.first
}

//go:noinline
func inResults(store *Store) int {
	store, item := both(1, "", store)
	return store.count + item.price
}

//go:noinline
func inNew() *Item {
	item := new(Item)
	item.price = 3
	return item
}

//go:noinline
func inBarrier(store *Store, item *Item) int {
	item.next = store.first
	return item.next.price + store.count
}

//go:noinline
func inCopy(to, from *Large, store *Store) int {
	*to = *from
	return store.first.id
}

//go:noinline
func inSwitch(value interface{}) int {
	switch value.(type) {
	case *Item:
		return value.(*Item).price
	case *Store:
		return value.(*Store).count
	}
	return 0
}

type Priced interface{ Price() int }

func (item *Item) Price() int { return item.price }

//go:noinline
func inAssertion(values []Priced) int { return values[1].(*Item).id }

//go:noinline
func inClosure(step int) func() int { return func() int { return step } }

//go:noinline
func inDefer(store *Store) { defer func() { store.count++ }(); kept = store }

//go:noinline
func inSecond(items []Item) int { return items[1].price }

//go:noinline
func inMerged(value interface{}, other *interface{}, swaps bool) int {
	if swaps {
		value = *other
	}
	return value.(*Item).price
}

// It has too many fields for the compiler to keep it in registers.
type Header struct {
	kind, flags  uint8
	stream       uint32
	length, size int
}

//go:noinline
func readHeader() Header { return Header{} }

//go:noinline
func inTemporary() int { return readHeader().size }

//go:noinline
func inSpills(header *Header) int {
	length, size := header.length, header.size
	inNew()
	return length * size
}

type Words []int

type Packet struct {
	kind, flags, stream, length int
	body                        []int
}

var words Words

//go:noinline
func readPacket() Packet { return Packet{} }

//go:noinline
func inConversion() { words = Words(readPacket().body) }

func main() {
	inConversion()
	var boxed interface{} = inNew()
	println(inMerged(boxed, &boxed, kept == nil), inTemporary(), inSpills(new(Header)))
	inDefer(new(Store))
	println(inSecond(make([]Item, 2)))
	kept = &Store{first: inNew()}
	println(inResults(kept), inBarrier(kept, inNew()), inCopy(new(Large), new(Large), kept))
	println(inSwitch(kept), inAssertion([]Priced{nil, inNew()}), inClosure(1)())
}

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

func main() {
	kept = &Store{first: inNew()}
	println(inResults(kept), inBarrier(kept, inNew()), inCopy(new(Large), new(Large), kept))
}

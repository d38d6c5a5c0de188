// SPDX-License-Identifier: GPL-2.0
package main

type Item struct{ id, price int }

type Pricer interface{ Price() int }

type Store struct {
	items  []Item
	name   string
	byName map[string]*Item
	pricer Pricer
	hook   func() int
}

var store Store

var inbound, outbound struct{ packets, bytes int64 }

//go:noinline
func inSlice(i int) int { return store.items[i].price }

//go:noinline
func inString(i int) byte { return store.name[i] }

//go:noinline
func inMap() int { return len(store.byName) }

//go:noinline
func inInterface(p *Pricer) int { return (*p).Price() }

//go:noinline
func inFunc() int { return store.hook() }

//go:noinline
func inUnnamed() int64 { return inbound.bytes + outbound.packets }

func main() {
	println(inSlice(0), inString(0), inMap(), inInterface(&store.pricer), inFunc(), inUnnamed())
}

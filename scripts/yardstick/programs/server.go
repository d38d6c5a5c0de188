// SPDX-License-Identifier: GPL-2.0

// A file server, which links in most of net/http. It is built, and never run.
package main

import (
	"log"
	"net/http"
)

func main() {
	http.Handle("/", http.FileServer(http.Dir(".")))
	log.Fatal(http.ListenAndServe("127.0.0.1:0", nil))
}

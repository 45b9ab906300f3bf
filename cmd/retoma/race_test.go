//go:build race

package main

// race says that the tests, and so the binary under test, have the race detector.
const race = true

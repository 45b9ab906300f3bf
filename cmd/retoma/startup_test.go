package main

import (
	"fmt"
	"strings"
	"testing"
)

// TestStartUpStaysLight guards what every hook pays before main runs. It counts
// allocations, which a busy machine does not disturb as it does times. One new
// version of one dependency has been known to multiply the start-up by 17.
func TestStartUpStaysLight(t *testing.T) {
	const maxAllocs, maxBytes = 2000, 300 << 10
	r := newFolder(t)
	r.env = append(r.env, "GODEBUG=inittrace=1")
	trace := r.try("hook", "claude").stderr
	var allocs, bytes int
	for line := range strings.Lines(trace) {
		var pkg string
		var at, took float64
		var b, a int
		if _, err := fmt.Sscanf(line, "init %s @%f ms, %f ms clock, %d bytes, %d allocs", &pkg, &at, &took, &b, &a); err != nil {
			t.Fatalf("%v: %s", err, line)
		}
		if allocs, bytes = allocs+a, bytes+b; strings.HasPrefix(pkg, "retoma/") && a > 8 {
			t.Errorf("%s makes %d allocations at start-up; use sync.OnceValue", pkg, a)
		}
	}
	t.Logf("%d allocations, %d bytes", allocs, bytes)
	if allocs == 0 || allocs > maxAllocs || bytes > maxBytes {
		t.Errorf("start-up makes %d allocations of %d bytes; the limits are %d and %d\n%s", allocs, bytes, maxAllocs, maxBytes, trace)
	}
}

//go:build unix

// Peak runs a command and prints the most memory, in MB, that it or one of its
// children held. A child starts with its parent's peak, so the parent has to be
// this small.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

func main() {
	cmd := exec.Command(os.Args[1], os.Args[2:]...)
	cmd.Stdin = os.Stdin
	if err := cmd.Run(); cmd.ProcessState == nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / (1 << 10)
	if runtime.GOOS == "darwin" { // bytes there, kilobytes elsewhere
		peak /= 1 << 10
	}
	fmt.Printf("%.0f", peak)
}

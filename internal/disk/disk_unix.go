//go:build unix

package disk

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

// noPoll has no effect on an ordinary file, but spares package os the four
// system calls with which it would set the flag and clear it again.
const noPoll = unix.O_NONBLOCK

// errOtherDisk is how a rename across file systems fails.
const errOtherDisk = unix.EXDEV

// StampOf returns the stamp of the file, folder or link at a system path.
func StampOf(path string) (Stamp, error) {
	var st unix.Stat_t
	if err := unix.Lstat(path, &st); err != nil {
		return Stamp{}, &fs.PathError{Op: "lstat", Path: path, Err: err}
	}
	return Stamp{Size: st.Size, Changed: st.Ctim.Nano()}, nil
}

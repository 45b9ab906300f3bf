package disk

import (
	"os"

	"golang.org/x/sys/windows"
)

const (
	noPoll       = 0
	errOtherDisk = windows.ERROR_NOT_SAME_DEVICE
)

// StampOf returns the stamp of the file, folder or link at a system path.
func StampOf(path string) (Stamp, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return Stamp{}, err
	}
	return Stamp{Size: info.Size(), Changed: info.ModTime().UnixNano()}, nil
}

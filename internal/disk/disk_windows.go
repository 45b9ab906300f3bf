package disk

import "os"

const noPoll = 0

// StampOf returns the stamp of the file, folder or link at a system path.
func StampOf(path string) (Stamp, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return Stamp{}, err
	}
	return Stamp{Size: info.Size(), Changed: info.ModTime().UnixNano()}, nil
}

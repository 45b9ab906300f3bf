package disk

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"retoma/internal/fault"
)

const (
	lockPatience = 25 * time.Second
	lockRetry    = 2 * time.Millisecond
)

// Lock takes the exclusive lock called name. The system frees it when the
// process dies, so it cannot stay stuck.
func (d *Dir) Lock(name string) (unlock func(), err error) {
	full, _, err := d.lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(filepath.Dir(full), 0o777)
	}
	if err != nil {
		return nil, err
	}
	lock := flock.New(full, flock.SetFlag(os.O_CREATE|os.O_RDWR|noPoll), flock.SetPermissions(0o666))
	held, err := lock.TryLock()
	if err == nil && !held {
		ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
		defer cancel()
		_, err = lock.TryLockContext(ctx, lockRetry)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.New("let the other retoma process end, then try again", "%s has been locked for %s", name, lockPatience)
	} else if err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

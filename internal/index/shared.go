package index

import "retoma/internal/store"

// Shared returns an index, in memory, of what a clone would hold: every item
// but those in the local folder. It holds until it is closed or rescanned.
func (ix *Index) Shared() (*Index, error) {
	opts := ix.opts
	opts.InMemory = true
	shared := Open(ix.store, opts)
	return shared, shared.ask(func() error {
		return shared.write(func() error {
			local, err := collect(shared, func(r row) int64 { return r.ColumnInt64(0) },
				"SELECT n FROM files WHERE path > ?1 || '/' AND path < ?1 || '0'", store.Local)
			if err != nil {
				return err
			}
			return shared.apply(&update{removed: local})
		})
	}, everything()...)
}

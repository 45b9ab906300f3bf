package gitrepo

import (
	"path/filepath"
	"slices"
)

// Tracked reports whether the index holds file, or anything below that folder.
func (r *Repo) Tracked(file string) bool {
	out, _ := r.git("", "ls-files", "-z", "--", ":(literal)"+file)
	return out != ""
}

// Named returns the files called name in any folder, tracked or not, that Git
// does not ignore.
func (r *Repo) Named(name string) []string {
	out, _ := r.git("", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ":(glob)**/"+name)
	return slices.Compact(slices.Sorted(items(out)))
}

// Exclude returns the file of ignore patterns that is never committed. All
// work trees share it, so worktree gives a linked one's name, or else "".
func (r *Repo) Exclude() (file, worktree string) {
	if r.gitDir != r.commonDir {
		worktree = filepath.Base(r.gitDir)
	}
	return filepath.Join(r.commonDir, "info", "exclude"), worktree
}

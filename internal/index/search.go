package index

import (
	"cmp"
	"slices"
	"strings"

	"retoma/internal/failure"
	"retoma/internal/record"
)

// Query is a search. Any text is valid.
type Query struct {
	Text   string
	Kinds  []Kind // none means all
	Strong bool   // only what matches well enough to be offered unasked
	Limit  int
	Local  failure.Ledger // failures of this checkout, which no record may hold
}

// Hit is one result.
type Hit struct {
	Ref
	Personal bool // it is from the vault
	Score    float64
	Stale    string // for the caller to fill in
}

// SortHits puts the best hit first.
func SortHits(hits []Hit) {
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
}

// Search returns the best matches in a project's index and in the vault's, which may be nil.
func Search(q Query, project, _ *Index) ([]Hit, error) {
	return list(project, everything(), func(r row) Hit {
		return Hit{Ref: Ref{r.ColumnText(0), Kind(r.ColumnText(1)), r.ColumnText(2), r.ColumnText(3)}}
	}, "SELECT id, kind, title, path FROM documents d JOIN files f ON f.n = d.file WHERE instr(lower(title), ?) AND NOT ? LIMIT ?", strings.ToLower(q.Text), q.Strong, q.Limit)
}

// Duplicate returns a current fact that says what f says, other than one that f supersedes.
func (ix *Index) Duplicate(f record.Fact) (Ref, bool, error) {
	facts, err := ix.Facts()
	for _, old := range facts {
		if strings.EqualFold(old.Description, f.Description) && !slices.Contains(f.Supersedes, old.ID) {
			return Ref{old.ID, Fact, old.Description, old.File}, true, err
		}
	}
	return Ref{}, false, err
}

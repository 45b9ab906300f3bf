package index

import (
	"encoding/json"
	"slices"
	"time"

	"retoma/internal/record"
	"retoma/internal/store"
)

// tiedFile lists every path that a fact names. The hook after an edit has no
// time to open the database, and can usually tell from this that it need not.
// It is removed whenever the index takes in a change to a fact.
const tiedFile = store.Local + "/tied.json"

// manyFacts is the number past which a hook or a finalize does not stat each fact.
// An edit in place then reaches them with the next brief, prompt or search.
const manyFacts = 128

type tiedPaths struct {
	Stamp int64
	Many  bool // there are too many facts for Stamp to cover edits in place
	Globs []string
}

// tiedStamp returns the stamp of the facts, or with many only of their folder.
func (ix *Index) tiedStamp(many bool) (stamp int64, sure bool) {
	f := folder{path: ix.store.Memory(), kind: store.Facts}
	if many {
		f.kind = store.Tasks
	}
	stamp, hot, err := ix.folderStamp(f, time.Now())
	return stamp, !hot && err == nil
}

// FactsAbout returns up to limit facts whose paths name one of the files: for
// the first file first, and the narrowest path first.
func (ix *Index) FactsAbout(files []string, limit int) ([]FactLine, error) {
	var note tiedPaths
	data, _ := ix.store.Read(tiedFile, store.MaxItem)
	noted := json.Unmarshal(data, &note) == nil
	if noted && !ix.synced[store.Facts] {
		stamp, _ := ix.tiedStamp(note.Many)
		if noted = stamp == note.Stamp; noted && !slices.ContainsFunc(files, func(file string) bool { return record.Matches(note.Globs, file) }) {
			return nil, nil
		}
	}
	if !noted && !ix.synced[store.Facts] {
		ix.noteTied()
	}
	tied, err := ix.tiedFacts()
	var facts []FactLine
	for _, file := range files {
		tied = slices.DeleteFunc(tied, func(f FactLine) bool {
			about := len(facts) < limit && record.Matches(f.Paths, file)
			if about {
				facts = append(facts, f)
			}
			return about
		})
	}
	return facts, err
}

func (ix *Index) tiedFacts() ([]FactLine, error) {
	return list(ix, []store.Kind{store.Facts}, scanFact, selectFacts+" AND paths != '' ORDER BY length(paths) DESC, path")
}

// noteTied writes [tiedFile]. If it cannot, only speed is lost.
func (ix *Index) noteTied() {
	count, err := ix.CountFacts()
	note := tiedPaths{Many: count > manyFacts}
	stamp, sure := ix.tiedStamp(note.Many)
	ix.synced[store.Facts] = false // the list must be no older than the stamp
	tied, listErr := ix.tiedFacts()
	if err != nil || listErr != nil || !sure || ix.opts.InMemory {
		return
	}
	for _, f := range tied {
		note.Globs = append(note.Globs, f.Paths...)
	}
	note.Stamp = stamp
	data, _ := json.Marshal(note) // plain data
	_ = ix.store.Put(tiedFile, data)
}

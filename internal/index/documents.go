package index

import (
	"cmp"
	"strings"

	"retoma/internal/plain"
	"retoma/internal/record"
)

// Kind is a kind of item that can be found.
type Kind string

// The kinds of item.
const (
	Fact     Kind = "fact"
	Decision Kind = "decision"
	DeadEnd  Kind = "dead-end"
	Failure  Kind = "failure"
	Task     Kind = "task"
	Record   Kind = "record"
)

const searchSchema = `
CREATE TABLE documents(n INTEGER PRIMARY KEY, file INT, id, kind, title);
CREATE INDEX documents_file ON documents(file);
`

// document is one findable item. A record holds several.
type document struct {
	id          string
	kind        Kind
	title, body string
}

func recordDocuments(r record.Record) []document {
	docs := []document{{r.ID, Record, r.Summary, strings.Join(append([]string{r.Story, r.Next, r.Blocker}, r.Files...), "\n")}}
	for _, d := range r.Decisions {
		docs = append(docs, document{d.DecisionID(), Decision, d.What, d.Why})
	}
	for _, f := range r.AllFailures() {
		if f.Claim {
			docs = append(docs, document{f.ID, DeadEnd, f.Command, f.Error})
		} else {
			docs = append(docs, document{f.ID, Failure, f.Command + ": " + f.Error, f.Area})
		}
	}
	return docs
}

func taskDocuments(t record.Task) []document {
	return []document{{t.ID, Task, t.Goal, t.First + "\n" + t.Body}}
}

func factDocuments(f record.Fact) []document {
	return []document{{f.ID, Fact, f.Description, f.Name + "\n" + f.Body}}
}

func (ix *Index) insertDocuments(file int64, docs []document) (err error) {
	for _, d := range docs {
		err = cmp.Or(err, ix.exec("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?)", file, d.id, string(d.kind), plain.Line(d.title, 240)))
	}
	return err
}

func (ix *Index) removeDocuments(file int64) error {
	return ix.exec("DELETE FROM documents WHERE file = ?", file)
}

// Ref locates an item.
type Ref struct {
	ID    string `json:"id"`
	Kind  Kind   `json:"kind"`
	Title string `json:"title"`
	File  string `json:"path"`
}

// Find returns up to limit items whose ID starts with prefix, in any letter
// case, the shortest ID first. An item that several records hold is given once.
func (ix *Index) Find(prefix string, limit int) ([]Ref, error) {
	return list(ix, everything(), func(r row) Ref {
		return Ref{r.ColumnText(0), Kind(r.ColumnText(1)), r.ColumnText(2), r.ColumnText(3)}
	}, `SELECT id, kind, title, max(path) FROM documents d JOIN files f ON f.n = d.file
		WHERE lower(substr(id, 1, length(?1))) = lower(?1) GROUP BY id, kind ORDER BY length(id), id DESC LIMIT ?2`, prefix, limit)
}

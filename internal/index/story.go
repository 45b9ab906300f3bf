package index

import (
	"cmp"
	"strings"

	"retoma/internal/record"
	"retoma/internal/view"
)

// Story returns the months of PROJECT_STATUS.md, the latest first. Each task's
// month is worded once and kept, so that one new record costs one chapter.
func (ix *Index) Story() (string, error) {
	var story strings.Builder
	err := ix.ask(func() error {
		story.Reset()
		if err := ix.wordChapters(); err != nil {
			return err
		}
		month := ""
		return ix.each(func(r row) {
			if string(r.ColumnRawText(0)) != month {
				month = r.ColumnText(0)
				story.WriteString(view.MonthHeading(ix.opts.Lang, month))
			}
			story.Write(r.ColumnRawText(1))
		}, "SELECT month, text FROM chapters WHERE text NOT NULL ORDER BY month DESC, first DESC")
	}, history()...)
	return story.String(), err
}

// OpenInStory returns the latest tasks that are open as far as every clone knows:
// a private record neither closes one nor moves it up.
func (ix *Index) OpenInStory(limit int) ([]Ref, error) {
	return list(ix, history(), func(r row) Ref {
		return Ref{ID: r.ColumnText(0), Kind: Task, Title: r.ColumnText(1), File: r.ColumnText(2)}
	}, "SELECT id, goal, path FROM tasks JOIN files ON n = file WHERE told NOT NULL ORDER BY told DESC, id LIMIT ?", limit)
}

func (ix *Index) wordChapters() error {
	type key struct{ month, task string }
	return ix.write(func() error {
		outdated, err := collect(ix, func(r row) key { return key{r.ColumnText(0), r.ColumnText(1)} }, "SELECT month, task FROM chapters WHERE text ISNULL")
		for _, k := range outdated {
			err = cmp.Or(err, ix.wordChapter(k.month, k.task))
		}
		return err
	})
}

func (ix *Index) wordChapter(month, task string) error {
	var c view.Chapter
	var first string
	err := ix.each(func(r row) {
		if first == "" {
			first = r.ColumnText(0)
		}
		c.Add(r.ColumnText(1))
	}, "SELECT id, entry FROM records WHERE task = ?2 AND id >= ?1 AND id < ?1 || '~' AND NOT private GROUP BY id ORDER BY id", month, task)
	if first == "" || err != nil {
		return cmp.Or(err, ix.exec("DELETE FROM chapters WHERE month = ? AND task = ?", month, task))
	}
	err = ix.each(func(r row) {
		c.Goal, c.File, c.Closed = r.ColumnText(0), r.ColumnText(1), record.Status(r.ColumnText(2))
	}, "SELECT goal, path, closed FROM tasks JOIN files ON n = file WHERE id = ? AND NOT private", task)
	return cmp.Or(err, ix.exec("UPDATE chapters SET first = ?, text = ? WHERE month = ? AND task = ?", first, c.Markdown(ix.opts.Lang), month, task))
}

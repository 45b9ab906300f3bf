package importer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"retoma/internal/disk"
	"retoma/internal/frontmatter"
	"retoma/internal/plain"
	"retoma/internal/record"
	"retoma/internal/store"
	"retoma/internal/view"
)

// note is a Markdown file of a source, masked.
type note struct{ name, text string }

// title returns the file's name without its folder and ending.
func (n note) title() string { return store.ID(n.name) }

// notes reads the Markdown files below a folder, by name. It follows no link.
func (r *run) notes(root *disk.Dir, folder string) (notes []note) {
	entries, err := root.List(folder)
	if err != nil {
		r.skip(folder, err)
	}
	for _, entry := range entries {
		switch name := path.Join(folder, entry.Name()); {
		case entry.Name()[0] == '.':
		case entry.IsDir():
			notes = append(notes, r.notes(root, name)...)
		case strings.EqualFold(path.Ext(name), ".md"):
			if data, err := root.Read(name, store.MaxItem); err != nil {
				r.skip(name, err)
			} else if text := plain.Decode(data); strings.TrimSpace(text) != "" {
				notes = append(notes, note{plain.Composed(r.project.Mask(name)), r.project.Mask(text)})
			}
		}
	}
	slices.SortFunc(notes, func(a, b note) int { return strings.Compare(a.name, b.name) })
	return notes
}

// readFacts gathers the facts in a folder. The personal vault takes facts from
// many sources, whose files have the same names, so owner tells them apart there.
func (r *run) readFacts(root, folder, owner string) {
	ids := map[string]string{} // by what the source calls each fact
	var facts []record.Fact
	for _, n := range r.notes(disk.At(root), folder) {
		f, ok := r.fact(n)
		if !ok {
			continue
		}
		_, name, _ := strings.Cut(n.name, "/")
		key := []string{r.Source, name}
		if f.Personal = f.Type == "user"; f.Personal {
			key = append(key, owner)
		}
		f.ID = record.Slug(n.title(), 48, "fact") + "-" + record.Digest(4, key...)
		if slices.ContainsFunc(r.items.Facts, func(other record.Fact) bool { return other.ID == f.ID }) {
			f.ID += record.Digest(2, f.Body) // the memory of another work tree has that name too
		}
		ids[f.Name], ids[n.title()] = f.ID, f.ID
		facts = append(facts, f)
	}
	for _, f := range facts {
		for i, old := range f.Supersedes {
			f.Supersedes[i] = cmp.Or(ids[old], old)
		}
	}
	r.items.Facts = append(r.items.Facts, facts...)
}

// fact reads a note, and reports whether it is a fact.
func (r *run) fact(n note) (record.Fact, bool) {
	switch strings.ToLower(n.title()) {
	case "index", "readme":
		return record.Fact{}, false
	case "memory":
		// It is an index too, but short notes are often written straight into it.
		lines := slices.DeleteFunc(strings.Split(n.text, "\n"), func(line string) bool { return len(view.LinkTargets(line)) > 0 && strings.Contains(line, ".md)") })
		prose := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" && line[0] != '#' })
		if prose < 0 {
			return record.Fact{}, false
		}
		description := plain.Line(strings.TrimLeft(lines[prose], "-*> "), 200)
		return record.Fact{Name: "notes", Description: description, Type: record.FactTypes()[0], Source: r.Source, Body: strings.TrimSpace(strings.Join(lines, "\n"))}, true
	}
	f, err := record.ParseFact(n.title(), n.text)
	if err != nil {
		r.skip(n.name, err)
		return f, false
	}
	read := []string{"name", "description", "type", "paths", "supersedes", "source", "seen", "imported"}
	if !f.Updated.IsZero() {
		read = append(read, "updated")
	}
	doc, _ := frontmatter.Parse(n.text) // ParseFact has just done so
	f.Source, f.Foreign, f.Seen = cmp.Or(f.Source, r.Source), doc.Except(read...), nil
	return f, true
}

package setup

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"retoma/internal/agent"
	"retoma/internal/config"
	"retoma/internal/record"
	"retoma/internal/store"
	"retoma/internal/textblock"
)

func ignorePart() agent.File {
	return agent.File{Path: ".gitignore", What: "ignore patterns", Block: textblock.Comment("ignore")}
}

func attributesPart() agent.File {
	return agent.File{Path: ".gitattributes", What: "merge attributes", Block: textblock.Comment("merge")}
}

func (p *Plan) excludePart() agent.File {
	file, worktree := p.repo.Exclude()
	return agent.File{Path: file, What: "ignore patterns", Block: textblock.Comment(strings.TrimSuffix("local-"+worktree, "-"))}
}

// patterns returns the lines of a part's block.
func (p *Plan) patterns(part agent.File) []string {
	body, _, _ := part.Block.Get(p.text(part.Path)) // editing the block reports a stray marker
	return strings.FieldsFunc(body, func(r rune) bool { return r == '\n' })
}

// excluded returns what an earlier init --local hid from Git, or nil.
func (p *Plan) excluded() []string {
	if p.repo == nil {
		return nil
	}
	if lines := p.patterns(p.excludePart()); len(lines) > 0 {
		return lines
	}
	return nil
}

func statusFiles() []string { return []string{store.AgentStatus, store.ProjectStatus} }

// derived reports whether a status file is missing or holds no person's text.
func (p *Plan) derived(name string) bool {
	text := p.text(name)
	if !p.exists(name) {
		return true
	} else if name == store.AgentStatus {
		return strings.TrimSpace(text) != "" && record.Generated(text)
	}
	rest, err := store.StoryBlock().Remove(text)
	return err == nil && rest != text && onlyTitle(rest) && !p.kept(name)
}

func onlyTitle(text string) bool {
	return strings.HasPrefix(text, "# ") && !strings.Contains(strings.TrimSpace(text), "\n")
}

// ignore plans .gitignore and .gitattributes.
func (p *Plan) ignore(tools []agent.Tool, cfg config.Config) {
	if p.repo == nil {
		return
	}
	ignore, attributes := ignorePart(), attributesPart()
	ignored := p.patterns(ignore)
	merged := []string{store.Dir + "/tasks/*.md", glob(path.Join(cfg.Memory, store.FactIndex))}
	names := personalFiles(tools)
	for _, name := range statusFiles() {
		if p.tracked(name) {
			merged = append(merged, "/"+name)
		} else if p.derived(name) {
			names = append(names, name)
		} else if !slices.Contains(ignored, "/"+name) {
			merged = append(merged, "/"+name) // the user's own, and likely to be committed
		}
	}
	for _, name := range names {
		ignored = append(ignored, "/"+name)
	}
	if ignore.Body = lines(ignored); ignore.Body != "" {
		p.add("", ignore, textblock.End)
	}
	attributes.Body = strings.Join(merged, " merge=union\n") + " merge=union"
	p.add("", attributes, textblock.End)
	p.remove(p.excludePart())
}

// exclude hides from Git every file that the plan creates.
func (p *Plan) exclude() {
	hidden := append(p.excluded(), "/"+store.Dir+"/")
	for _, name := range statusFiles() {
		if p.derived(name) {
			hidden = append(hidden, "/"+name)
		}
	}
	for _, f := range p.files {
		if f.new.exists && !f.old.exists && !filepath.IsAbs(f.name) && !strings.HasPrefix(f.name, store.Dir+"/") {
			hidden = append(hidden, "/"+glob(f.name))
		}
	}
	part := p.excludePart()
	part.Body = lines(hidden)
	p.add("", part, textblock.End)
}

func lines(items []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(items))), "\n")
}

// glob returns a pattern that matches name, with no character that Git would read as syntax.
func glob(name string) string {
	return strings.Map(func(r rune) rune {
		if r <= ' ' || strings.ContainsRune(`*[]\#!"`, r) {
			return '?'
		}
		return r
	}, name)
}

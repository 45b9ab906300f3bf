package setup

import (
	"slices"
	"strings"

	"retoma/internal/agent"
	"retoma/internal/record"
	"retoma/internal/redact"
	"retoma/internal/store"
	"retoma/internal/textblock"
)

func statusFiles() []string { return []string{store.AgentStatus, store.ProjectStatus} }

// HandWritten reports whether a status file holds text that Retoma did not derive.
func (p *Plan) HandWritten(name string) bool {
	text := p.text(name)
	if name == store.AgentStatus {
		return !record.Generated(text) && !record.Merged(text)
	}
	rest, _ := store.StoryBlock().Remove(text) // a stray marker is reported when the story is derived
	return strings.TrimSpace(rest) != "" && (rest == text || !onlyTitle(rest))
}

func onlyTitle(text string) bool {
	return strings.HasPrefix(text, "# ") && !strings.Contains(strings.TrimSpace(text), "\n")
}

// SparesDerived reports whether derived files must wait for the first
// finalize: writing them now would replace a person's text, or show in Git.
func (p *Plan) SparesDerived() bool {
	return p.HandWritten(store.AgentStatus) || p.local && (slices.ContainsFunc(statusFiles(), p.tracked) || p.tracked(store.Dir))
}

// noteStatus remembers the status files that were the user's before init.
func (p *Plan) noteStatus() {
	ours := slices.Concat(p.patterns(ignorePart()), p.excluded())
	for _, name := range statusFiles() {
		text := p.text(name)
		if p.exists(name) && (text == "" || p.HandWritten(name)) && !p.had(name) && !slices.Contains(ours, "/"+name) {
			l := p.ledgerFor(name)
			l.Had = append(l.Had, name)
			if text == "" {
				p.keepEmpty(name, "", "")
			}
		}
	}
}

// dropStatus removes what was derived, and gives back what a person wrote.
func (p *Plan) dropStatus() {
	switch name := store.AgentStatus; {
	case p.HandWritten(name) || !p.exists(name):
	case p.had(name):
		if text := p.savedStatus(); text != "" || p.kept(name) {
			p.edit(Step{File: name}, func(*file) (content, error) { return content{exists: true, text: text}, nil })
		}
	case !p.tracked(name):
		p.delete(name)
	}
	p.dropSection(store.ProjectStatus, store.StoryBlock(), !p.tracked(store.ProjectStatus) && !p.had(store.ProjectStatus))
}

// savedStatus returns the hand-written AGENT_STATUS.md that was last saved in a record.
func (p *Plan) savedStatus() string {
	s := store.Open(p.root, "", redact.New(nil, nil))
	var latest record.Record
	folders, _ := s.Folders(store.Records) // records that cannot be read have nothing to give back
	for _, folder := range folders {
		files, _ := s.Files(store.Records, folder)
		for _, file := range files {
			if r, err := s.Record(file); err == nil && r.Source == store.AgentStatus && r.ID > latest.ID {
				latest = r
			}
		}
	}
	if latest.Story == "" {
		return ""
	}
	return strings.TrimSuffix(latest.Story, "\n") + "\n"
}

// dropSection removes a derived block. With ours, a file that is left with
// only its title goes too.
func (p *Plan) dropSection(name string, b textblock.Block, ours bool) {
	text := p.text(name)
	if rest, _ := b.Remove(text); rest != text && ours && onlyTitle(rest) {
		p.delete(name)
	} else {
		p.remove(agent.File{Path: name, What: "derived text", Block: b})
	}
}

package setup

import (
	"path"
	"slices"
	"strings"

	"retoma/internal/agent"
	"retoma/internal/config"
	"retoma/internal/lang"
	"retoma/internal/record"
	"retoma/internal/store"
	"retoma/internal/textblock"
)

// Uninstall plans the removal of everything that init wrote at root. With
// purge, the records, tasks, facts and settings go too.
func Uninstall(root string, purge bool) (*Plan, error) {
	p, err := openPlan(root)
	if err != nil {
		return nil, err
	}
	hidden := p.excluded()
	p.local, p.Agents = hidden != nil, p.wired()

	rules := []agent.File{{Path: AgentsFile}}
	for _, t := range agent.Tools() {
		w := t.Wiring()
		for _, part := range w.Files {
			p.remove(part)
		}
		if w.Pointer != "" {
			p.unpoint(w.Pointer)
		}
		if w.LocalRules.Path != "" {
			rules = append(rules, w.LocalRules)
		}
		for _, name := range w.HiddenBy {
			rules = append(rules, agent.File{Path: name})
		}
	}
	for _, part := range rules {
		part.What, part.Block = WhatRules, LoopBlock()
		p.rescue(part.Path)
		p.remove(part)
	}
	p.remove(agent.File{Path: agent.CodexConfig, What: "room for the rules", Block: limitBlock()})
	p.remove(ignorePart())
	p.remove(attributesPart())
	p.dropStarter(starterRules)
	p.dropStatus()

	if len(p.LeftAlone()) == 0 { // else the next try needs the ledgers
		p.delete(sharedLedger)
		p.delete(ownLedger)
		if purge {
			p.dropData()
		}
	}
	if p.local {
		p.unexclude(hidden)
	}
	return p, nil
}

func (p *Plan) delete(name string) {
	if p.exists(name) {
		p.edit(Step{File: name}, func(*file) (content, error) { return content{}, nil })
	}
}

// unpoint removes the import from a pointer, or the link that init made.
func (p *Plan) unpoint(name string) {
	link := p.path(name)
	if target, _ := p.resolve(link, 0); target == link || !p.made(name) {
		p.remove(agent.File{Path: name, What: WhatImport, Block: ImportBlock()})
	} else if !p.local || !p.tracked(name) {
		p.files = append(p.files, &file{name: name, path: link, old: content{exists: true, link: AgentsFile}})
	}
}

func (p *Plan) dropStarter(starter func(lang.Lang) string) {
	if isStarter(p.text(RulesFile), starter) {
		p.delete(RulesFile)
	} else if p.exists(RulesFile) {
		p.note("%s stays, because it has your own text.", RulesFile)
	}
}

// dropStatus removes what was derived, and keeps what a person wrote.
func (p *Plan) dropStatus() {
	if text := p.text(store.AgentStatus); strings.TrimSpace(text) != "" && record.Generated(text) && !p.tracked(store.AgentStatus) {
		p.delete(store.AgentStatus)
	}
	p.dropSection(store.ProjectStatus, store.StoryBlock(), !p.tracked(store.ProjectStatus) && !p.kept(store.ProjectStatus))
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

func (p *Plan) dropData() {
	if cfg, err := config.Load(p.root); err == nil && !strings.HasPrefix(cfg.Memory+"/", store.Dir+"/") {
		index := path.Join(cfg.Memory, store.FactIndex)
		p.dropSection(index, store.FactsBlock(), p.made(index))
		p.note("The facts in %s stay, because that folder is yours.", cfg.Memory)
	}
	if p.purge = store.Dir; p.local && p.tracked(store.Dir) {
		p.purge = store.Local
	}
	if !p.exists(p.purge) {
		p.purge = ""
	}
}

// unexclude stops hiding from Git what is no longer there.
func (p *Plan) unexclude(hidden []string) {
	hidden = slices.DeleteFunc(hidden, func(pattern string) bool {
		name := strings.Trim(pattern, "/")
		if name == store.Dir {
			return p.purge != ""
		}
		f := p.planned(p.path(name))
		return !p.exists(name) || f != nil && !f.new.exists
	})
	part := p.excludePart()
	if part.Body = lines(hidden); part.Body == "" {
		p.remove(part)
	} else {
		p.add("", part, textblock.End)
	}
}

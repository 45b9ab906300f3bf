package continuity

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"retoma/internal/brief"
	"retoma/internal/disk"
	"retoma/internal/failure"
	"retoma/internal/fault"
	"retoma/internal/index"
	"retoma/internal/journal"
	"retoma/internal/record"
	"retoma/internal/store"
	"retoma/internal/view"
)

// pageFile is where the page with local data lies.
const pageFile = store.Local + "/view.html"

// PageFile returns the path for a page: out, from the working folder, or the
// local page's place if out is "". It refuses one that the page must not take.
func (p *Project) PageFile(out string) (string, error) {
	if out == "" && !p.Ready {
		return "", fault.New("run: retoma init, or name a file with --out", "Retoma is not set up in %s", p.Root)
	} else if out == "" {
		return filepath.Join(p.Root, pageFile), nil
	}
	file := out
	if !filepath.IsAbs(out) {
		file = filepath.Join(p.dir, out)
	}
	info, err := os.Stat(file)
	switch {
	case os.IsPathSeparator(out[len(out)-1]), err == nil && info.IsDir():
		return "", fault.New("name a file, such as "+filepath.Join(out, "history.html"), "%s is a folder", out)
	case err == nil && info.Size() > 0 && !holdsHTML(file):
		return "", fault.New("name another file, or delete that one first", "%s exists and is not an HTML page", out)
	}
	return file, nil
}

func holdsHTML(file string) bool {
	if strings.HasPrefix(strings.ToLower(filepath.Ext(file)), ".htm") {
		return true
	}
	f, err := os.Open(file)
	if err != nil {
		return false
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, 64)) // what cannot be read is no page
	return view.IsPage(start)
}

// SavePage replaces a file that [Project.PageFile] named, whole or not at all.
func (p *Project) SavePage(file string, html []byte) error {
	if file != filepath.Join(p.Root, pageFile) {
		return disk.At(filepath.Dir(file)).Write(filepath.Base(file), html)
	}
	err := p.store.Prepare()
	if err == nil {
		err = p.store.Put(pageFile, html)
	}
	if err != nil {
		return fault.New("check the permissions and free space, or name another file with --out", "cannot save the page: %w", err)
	}
	return nil
}

// History gathers what the page shows, but for the wiring. Its records can be
// read until the project is closed.
func (p *Project) History() (view.Page, error) {
	p.prefetch()
	if err := p.index.Rescan(); err != nil {
		return view.Page{}, err
	}
	trails := p.journal.Trails()
	b, _, briefErr := p.compose(ResumeRequest{}, p.reader(p.caller(trails)), trails)
	failures, failuresErr := p.Failures(true)
	page, err := p.history(b, slices.DeleteFunc(failures, failure.Failure.Throwaway))
	return page, errors.Join(briefErr, failuresErr, err)
}

// SharedHistory is [Project.History] as a teammate's clone would tell it, with
// no path of this machine.
func (p *Project) SharedHistory() (view.Page, error) {
	p.prefetch()
	clone, err := p.asClone()
	defer clone.Close()
	if err != nil {
		return view.Page{}, err
	}
	failures, failuresErr := clone.index.Failures(index.FailureQuery{})
	b, briefErr := clone.sharedBrief(failures)
	page, err := clone.history(b, failures)
	page.Shared, page.Mask = true, p.placeless()
	return page, errors.Join(failuresErr, briefErr, err)
}

// asClone returns the project with no private item, an empty journal, and no
// environment by which to find the vault or a calling agent.
func (p *Project) asClone() (*Project, error) {
	shared, err := p.index.Shared()
	return &Project{
		Root: p.Root, Config: p.Config, Ready: p.Ready, env: Env{Dir: p.env.Dir, Now: p.env.Now}, dir: p.dir,
		repo: p.repo, redactor: p.redactor, store: p.store, index: shared, branch: p.branch, snapshot: p.snapshot,
		journal: journal.Open(store.Open(os.DevNull, p.Config.Memory, p.redactor), p.redactor),
	}, err
}

// sharedBrief composes a clone's brief, less what it still learns from this
// machine: a status file, other work trees' failures, and files that Git lacks.
func (p *Project) sharedBrief(recorded failure.Ledger) (brief.Brief, error) {
	reader := journal.Trail{Key: manualSession}
	b, _, err := p.compose(ResumeRequest{}, reader, nil)
	if b.HandWritten && err == nil {
		var s standing
		s, err = p.standFor("", reader, nil)
		b.State, b.HandWritten = p.state(s, formatTime), false
	}
	b.Problems = nil
	b.Failures = slices.DeleteFunc(b.Failures, func(f failure.Failure) bool {
		known, _ := recorded.Find(f.ID)
		return known.State != failure.Open || !known.Last.Equal(f.Last) && !f.Claim
	})
	if changed := b.Evidence.Changed; len(changed) > 0 {
		committed := p.repo.Committed(changed[:min(len(changed), maxRecordFiles)])
		b.Evidence.Changed = slices.DeleteFunc(changed, func(file string) bool { return !committed[file] })
	}
	return b, err
}

func (p *Project) history(b brief.Brief, failures failure.Ledger) (view.Page, error) {
	page := view.Page{
		Lang: p.Config.Language, Project: filepath.Base(p.Root), Written: p.env.Now(), Ready: p.Ready,
		State: b.State, Grade: b.Evidence.Grade, Brief: b.Text(), Failures: failures,
	}
	tasks, tasksErr := p.index.Tasks(index.TaskQuery{})
	for _, t := range tasks {
		page.Tasks = append(page.Tasks, view.PageTask{ID: t.ID, Goal: t.Goal, Status: t.Status, Branch: t.Branch, Private: t.Private})
	}
	files, filesErr := p.index.RecordFiles(index.RecordQuery{})
	records := p.store
	page.Records = func(yield func(record.Record) bool) {
		for _, file := range files {
			// One that has broken since the scan is named by the next.
			if r, err := records.Record(file); err == nil && !yield(r) {
				return
			}
		}
	}
	broken, brokenErr := p.index.Broken()
	page.Skipped = len(broken)
	var factsErr error
	page.Facts, factsErr = p.allFacts()
	return page, errors.Join(tasksErr, filesErr, brokenErr, factsErr)
}

// allFacts returns the current facts of the project and the vault, the latest first.
func (p *Project) allFacts() ([]view.PageFact, error) {
	shelves := []*shelf{p.shelf(false)}
	if v, _ := p.openVault(false); v != nil { // doctor reports a vault that cannot be found
		shelves = append(shelves, v)
	}
	var facts []view.PageFact
	for _, sh := range shelves {
		lines, err := sh.index.Facts()
		if err != nil {
			return nil, err
		}
		for _, line := range lines {
			if f, err := sh.store.Fact(line.File); err == nil {
				facts = append(facts, view.PageFact{Fact: f, Stale: p.staleness(f, line.File)})
			}
		}
	}
	slices.SortStableFunc(facts, func(a, b view.PageFact) int { return b.Updated.Compare(a.Updated) })
	return facts, nil
}

// placeless returns a function that takes this machine's folders out of a text.
func (p *Project) placeless() func(string) string {
	home := cmp.Or(p.env.Getenv("HOME"), p.env.Getenv("USERPROFILE"))
	return func(text string) string { return replaceFolder(replaceFolder(text, p.Root, "."), home, "~") }
}

// replaceFolder replaces dir where it stands as a whole path or begins one.
func replaceFolder(text, dir, short string) string {
	dir = strings.TrimRight(dir, `/\`)
	if len(dir) < 2 || !strings.Contains(text, dir) {
		return text
	}
	inName := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' }
	parts := strings.Split(text, dir)
	var b strings.Builder
	b.WriteString(parts[0])
	for i, after := range parts[1:] {
		if inName(utf8.DecodeLastRuneInString(parts[i])) || inName(utf8.DecodeRuneInString(after)) {
			b.WriteString(dir + after)
		} else {
			b.WriteString(short + after)
		}
	}
	return b.String()
}

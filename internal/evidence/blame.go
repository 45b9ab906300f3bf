package evidence

import (
	"iter"
	"path"
	"slices"
	"strings"

	"retoma/internal/shell"
)

// This file decides, from the output, the checks whose status is hidden.

// own returns the dialects in which x reports its result.
func (x run) own() dialect {
	if x.runner.speaks == taskRunner || x.runner.relays == everyDialect {
		return x.kind.dialects()
	}
	return x.runner.speaks
}

// heard returns the dialects in which a failure of x may show.
func (x run) heard() dialect {
	if x.runner.speaks == taskRunner {
		return x.own() | buildDialects
	}
	return x.own() | x.runner.relays
}

// view returns how much of x's output the line shows.
func (t *trial) view(x run) shell.View {
	out, errs := t.script.View(x.command.Stdout), t.script.View(x.command.Stderr)
	if out == errs {
		return out
	}
	return min(max(out, errs), shell.Part)
}

// mixed reports whether the line also prints files that it did not write, such as an old log.
func (t *trial) mixed() bool {
	return slices.ContainsFunc(t.script.Commands, func(c *shell.Command) bool {
		if roleOf(c) != reading || isFilter(c) || t.script.View(c.Stdout) == shell.Nothing || c.Name() == "wc" {
			return false
		}
		return slices.ContainsFunc(c.Files(), func(file shell.Access) bool { return !file.Write && !t.produces(file.Path) })
	})
}

func (t *trial) produces(file string) bool {
	return slices.ContainsFunc(t.script.Commands, func(c *shell.Command) bool {
		return slices.ContainsFunc(c.Files(), func(a shell.Access) bool { return a.Write && a.Path == file })
	})
}

// named reports whether a line of the given meaning names c's program or task.
func (t *trial) named(c *shell.Command, m meaning) bool {
	if len(c.Args) == 0 {
		return false
	}
	k := reduce(c, nominalRoot)
	return slices.ContainsFunc(t.report.lines, func(q quoted) bool {
		switch {
		case q.meaning&m == 0:
			return false
		case q.meaning&failure == 0:
			return slices.ContainsFunc(c.Layers, func(layer []string) bool { return complains(q.text, layer[0], c.Name()) })
		case k.runner.selects == oneTask:
			return mentions(q.text, k.task)
		}
		return (k.runner.selects == tasks || q.meaning == absent) &&
			slices.ContainsFunc(k.operands, func(name string) bool { return mentions(q.text, name) })
	})
}

// complains reports whether a message of the shell or of Python is about a program.
func complains(line, program, module string) bool {
	if _, name, found := strings.Cut(line, ": No module named "); found {
		return strings.Trim(name, "'") == module
	}
	return strings.HasPrefix(line, program+": ") || strings.Contains(line, " "+program+": ") ||
		strings.HasSuffix(line, "not found: "+program) || strings.HasSuffix(line, "directory: "+program) ||
		strings.HasPrefix(line, "'"+program+"'")
}

// The strength with which an output accuses a check.
const (
	unaccused = iota
	bySymptom
	byRelay // a tool that it starts failed
	byOwn
)

func (t *trial) accusation(x run) int {
	r, view := t.report, t.view(x)
	summed := (r.good|r.fine)&x.own() != 0
	switch {
	case view == shell.Nothing, t.mixed() && (summed || r.failed&x.own()&testDialects == 0):
		return unaccused
	case r.failed&x.own()&^taskRunner != 0:
		return byOwn
	case r.failed&x.heard() != 0, r.failed&common != 0 && x.runner.speaks == taskRunner:
		return byRelay
	case summed || view == shell.Part && (x.kind == tests || !r.crashed) || t.rivalled(x):
		return unaccused
	case r.symptoms&(x.own()|common) != 0, r.failed != 0 && x.runner.speaks == taskRunner:
		return bySymptom
	}
	return unaccused
}

// rivalled reports whether a command that is no check may have printed an error in x's place.
func (t *trial) rivalled(x run) bool {
	return slices.ContainsFunc(t.main, func(c *shell.Command) bool {
		if slices.ContainsFunc(t.runs, func(other run) bool { return other.command == c }) || c == x.command {
			return false
		}
		return t.fates(c.Node)&shell.Failed != 0 || roleOf(c) >= scripting && t.rules(x.node, shell.Failed, c.Node)
	})
}

// blame marks those of the open checks that the output shows to have failed.
func (t *trial) blame(open []int) {
	var suspects []int
	for _, i := range open {
		if t.fates(t.runs[i].node)&shell.Failed != 0 && !t.preempted(t.runs[i]) {
			suspects = append(suspects, i)
		}
	}
	guilty := filter(suspects, func(x run) bool { return t.named(x.command, missing|failure) && !t.mixed() }, t.runs)
	if len(guilty) == 0 {
		guilty = t.accused(suspects)
	}
	// A check that spoke has run, so what had to pass before it did pass.
	for _, i := range guilty {
		if !slices.ContainsFunc(guilty, func(j int) bool { return j > i && t.rules(t.runs[i].node, shell.Failed, t.runs[j].node) }) {
			t.results[i].Outcome = Fail
		}
	}
}

// preempted reports whether the output names a command whose failure kept x from running.
func (t *trial) preempted(x run) bool {
	return slices.ContainsFunc(t.main, func(c *shell.Command) bool {
		return c != x.command && t.named(c, naming) && t.fates(c.Node)&shell.Failed != 0 && t.rules(c.Node, shell.Failed, x.node)
	})
}

// accused returns the suspects that the output accuses most strongly, where it is clear which it means.
func (t *trial) accused(suspects []int) []int {
	strength := make([]int, len(t.runs))
	var known []int // checks that their status convicts, which the output may be about
	for i, x := range t.runs {
		if t.results[i].Outcome == Fail {
			known = append(known, i)
		}
		if t.results[i].Outcome == Fail || slices.Contains(suspects, i) {
			strength[i] = t.accusation(x)
		}
	}
	strongest := slices.Max(append(strength, bySymptom))
	var guilty []int
	for _, i := range suspects {
		if strength[i] != strongest {
			continue
		}
		t.blamed = true
		x := t.runs[i]
		alike := func(j int) bool {
			shared := x.own() & t.runs[j].own() & t.report.failed &^ taskRunner
			return j != i && strength[j] == strongest && (strongest < byOwn || shared != 0)
		}
		if !slices.ContainsFunc(suspects, alike) && !slices.ContainsFunc(known, alike) || t.pointsAt(x) {
			guilty = append(guilty, i)
		}
	}
	return guilty
}

// pointsAt reports whether a failure names one of x's operands, which no other check has.
func (t *trial) pointsAt(x run) bool {
	return slices.ContainsFunc(x.operands, func(operand string) bool {
		if slices.ContainsFunc(t.runs, func(o run) bool { return o.node != x.node && slices.Contains(o.operands, operand) }) {
			return false
		}
		name := path.Clean(strings.TrimSuffix(operand, "..."))
		return name != "." && slices.ContainsFunc(t.report.lines, func(q quoted) bool { return mentions(q.text, name) })
	})
}

func filter(indexes []int, keep func(run) bool, runs []run) []int {
	return slices.DeleteFunc(slices.Clone(indexes), func(i int) bool { return !keep(runs[i]) })
}

// infer judges a check that the output does not blame.
func (t *trial) infer(x run) Outcome {
	fate, echoed := t.echoedStatus(x.node)
	switch {
	case echoed && fate == shell.Failed:
		return Fail
	case t.report.failed&x.heard() != 0 && !t.mixed():
		return Unknown
	case echoed, t.summedUp(x):
		return LikelyPass
	}
	return Unknown
}

// summedUp reports whether x's own summary says that all passed, in a view that would have shown a failure.
func (t *trial) summedUp(x run) bool {
	r, own := t.report, x.own()
	closing := r.fine
	if !timed(x.command) {
		closing |= r.good // unless it was stopped, a failure would have closed the output
	}
	if t.view(x) > shell.Ending || closing&own == 0 || r.late || r.doubt || t.mixed() {
		return false
	}
	// A task that runs several tools may fail in one that comes later.
	if x.runner.speaks == taskRunner && (r.failed != 0 || t.fates(x.node)&shell.Failed != 0 && t.status == shell.Failed) {
		return false
	}
	passes, claims := 0, 0
	for _, d := range r.passes {
		if d&own != 0 {
			passes++
		}
	}
	for _, other := range t.runs {
		if other.own()&own&closing != 0 && t.view(other) != shell.Nothing {
			claims++
		}
	}
	return passes >= claims
}

// echoedStatus returns how n ended, if the line prints that itself: with
// "echo $?", or with words that only one ending of n leads to.
func (t *trial) echoedStatus(n *shell.Node) (fate shell.Fates, known bool) {
	for _, c := range t.script.Commands {
		text, prints := c.Prints()
		text = strings.TrimSpace(text)
		if !prints || text == "" || t.script.View(c.Stdout) == shell.Nothing || strings.Contains(text, "\n") {
			continue
		}
		if of, before, after, ok := statusTemplate(c, text); ok {
			if status := t.printedStatus(before, after); status != 0 {
				if fate = of.Fates(n, status, usual); fate == shell.Passed || fate == shell.Failed {
					return fate, true
				}
			}
		} else if t.report.failed == 0 && t.printed(text) && t.rules(n, shell.Failed, c.Node) {
			return shell.Passed, true
		} else if t.printed(text) && t.rules(n, shell.Passed, c.Node) {
			return shell.Failed, true
		}
	}
	return 0, false
}

// statusTemplate splits what c prints around the status of an earlier node.
func statusTemplate(c *shell.Command, text string) (of *shell.Node, before, after string, ok bool) {
	if c.After == nil {
		return nil, "", "", false
	}
	if before, after, ok = strings.Cut(text, "$?"); ok {
		return c.After, before, after, true
	}
	last := c.After
	if last.Kind == shell.Chain {
		last = last.Parts[len(last.Parts)-1]
	}
	if before, after, ok = strings.Cut(text, "${PIPESTATUS[0]}"); ok && last.Kind == shell.Pipeline {
		return last.Parts[0], before, after, true
	}
	return nil, "", "", false
}

// printedStatus returns the status in the one line of output that fits a template, or 0.
func (t *trial) printedStatus(before, after string) shell.Fates {
	var status shell.Fates
	for line := range t.lastLines() {
		code, ok := strings.CutPrefix(strings.TrimSpace(line), before)
		if code, fits := strings.CutSuffix(code, after); ok && fits && isNumber(code) {
			if code == "0" {
				status |= shell.Passed
			} else {
				status |= shell.Failed
			}
		}
	}
	return status % shell.Ran // lines that disagree say nothing
}

func (t *trial) printed(text string) bool {
	// Two echoes of the same words cannot be told apart.
	if n := len(slices.DeleteFunc(t.echoed(), func(line string) bool { return line != text })); n > 1 {
		return false
	}
	for line := range t.lastLines() {
		if strings.TrimSpace(line) == text {
			return true
		}
	}
	return false
}

func (t *trial) lastLines() iter.Seq[string] {
	return strings.Lines(t.output[max(0, len(t.output)-headLength):])
}

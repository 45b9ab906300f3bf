package evidence

import "strings"

// Line is a command line and where it ran.
type Line struct {
	Command   string
	Root, Dir string
	DirAtEnd  bool
	Declared  []string
}

// Plan is what a line does.
type Plan struct {
	Key                                      string
	Checks                                   []string
	Writes, Prepares, Own, Recorded, Outside bool
}

// Verdict is what a line's end proves.
type Verdict struct {
	Outcome             Outcome
	Results             []Result
	Failed              string
	Masked, Unavailable bool
}

// Result is how one check ended.
type Result struct {
	Check     string
	Outcome   Outcome
	Overtaken bool
}

// Read parses a line.
func Read(l Line) Plan { return Plan{Key: strings.TrimSpace(l.Command), Writes: true} }

// Judge says what the line's status and output prove.
func (p Plan) Judge(s Status, _ string) Verdict {
	if s.Ending == Exited && s.Code != 0 {
		return Verdict{Outcome: Fail, Failed: p.Key}
	}
	return Verdict{Outcome: Unknown}
}

// Canonical returns the checks that a declared entry stands for.
func Canonical(declared string) []string { return []string{strings.TrimSpace(declared)} }

// Covers reports whether a pass of wide proves narrow.
func Covers(wide, narrow string) bool { return wide == narrow }

// Behind reports whether the output of a task shows that it ran check.
func Behind(task, check, _ string) bool { return task == check }

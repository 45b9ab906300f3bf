package guard

// Call is a tool call.
type Call struct {
	Root, Dir string
	Command   string
	Edits     []string
	Reads     []Read
}

// Read is a file that a call reads.
type Read struct {
	Path  string
	Whole bool
}

// Kind is what a guard forbids.
type Kind string

// The kinds of breach.
const (
	Running Kind = "command"
	Editing Kind = "edit"
	Reading Kind = "read"
)

// Breach is an action that a guard forbids.
type Breach struct {
	Rule             int
	Kind             Kind
	Pattern, Subject string
}

// Actions is what a call does.
type Actions struct{}

// Inspect finds what a call does.
func Inspect(Call) Actions { return Actions{} }

// Breaks returns the first action that a guard forbids.
func (Actions) Breaks([]Guard) (Breach, bool) { return Breach{}, false }

// ReadsWhole reports whether all of a file is shown.
func (Actions) ReadsWhole(string) bool { return false }

// Edits reports whether a file that matches glob is changed.
func (Actions) Edits(string) bool { return false }

// Package probe finds out what an agent tool really sends to its model, by
// running it on a scratch copy of the wiring against a stand-in.
package probe

import "context"

// Request names the tool and the repository to probe.
type Request struct {
	Agent    string              // the tool's name, as in --agents
	Root     string              // the repository, absolute
	Getenv   func(string) string // the user's environment: PATH, the home and the config folders
	Progress func(step string)   // told of each slow step before it starts; may be nil
}

// Result is the answer to "does it load?".
type Result struct {
	// Probed is false when the tool could not be run. Why then says so, and a
	// person can ask the tool Question and expect Answer.
	Probed                bool
	Why, Question, Answer string

	Loads    bool      // every rule and the brief reached the model, wherever the tool allows
	Findings []Finding // what is wrong; text that arrives twice is one, but still loads
	Notes    []string  // limits of the tool or of the probe, which no wiring can lift
	Bytes    int       // the size of the tool's whole first request, from the root
}

// Finding is a fault of the wiring, with its cause, and its fix.
type Finding struct{ Message, Hint string }

// Run probes one tool. It takes seconds, and changes nothing in the repository or the home.
func Run(_ context.Context, r Request) Result {
	return Result{Why: r.Agent + " was not run"}
}

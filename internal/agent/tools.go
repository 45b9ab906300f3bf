package agent

import (
	"strings"

	"retoma/internal/fault"
)

// The names of the tools, as in `retoma hook NAME`.
const (
	Claude   = "claude"
	Codex    = "codex"
	Gemini   = "gemini"
	Opencode = "opencode"
	Copilot  = "copilot"
	Cursor   = "cursor"
)

// Tool is one agent tool.
type Tool struct {
	Name    string
	Title   string
	Program string // its name on PATH
	Tested  string // the version that was run; "" when the adapter follows the docs alone

	sessionVar string // holds the session ID in the agent's shell
	presentVar string // is set in the agent's shell, with or without that ID
	decode     func(event string, payload []byte) (Event, Encoder, error)
}

// Tools returns every tool.
func Tools() []Tool {
	return []Tool{
		{Claude, "Claude Code", "claude", "2.1.358", "CLAUDE_CODE_SESSION_ID", "CLAUDECODE", decodeClaude},
		{Codex, "Codex", "codex", "0.177.4", "CODEX_SESSION_ID", "CODEX_THREAD_ID", decodeCodex},
		{Gemini, "Gemini CLI", "gemini", "0.72.0", "", "GEMINI_CLI", decodeGemini},
		{Opencode, "opencode", "opencode", "1.19.5", "RETOMA_SESSION", "OPENCODE", decodeOpencode},
		{Copilot, "Copilot CLI", "copilot", "1.0.102", "COPILOT_AGENT_SESSION_ID", "COPILOT_CLI", decodeCopilot},
		{Cursor, "Cursor", "cursor-agent", "", "CURSOR_CONVERSATION_ID", "CURSOR_AGENT", decodeCursor},
	}
}

// Names returns the name of every tool.
func Names() []string {
	var names []string
	for _, t := range Tools() {
		names = append(names, t.Name)
	}
	return names
}

// Lookup returns the tool called name.
func Lookup(name string) (Tool, error) {
	for _, t := range Tools() {
		if strings.EqualFold(t.Name, strings.TrimSpace(name)) {
			return t, nil
		}
	}
	return Tool{}, fault.Usage("use one of: "+strings.Join(Names(), ", "), "unknown agent tool %q", name)
}

// SessionFromEnv tells which tool's shell a command runs in, and the session
// if that tool says. Where one tool started another, the later in the table
// is taken for the inner one.
func SessionFromEnv(getenv func(string) string) (tool, session string) {
	for _, t := range Tools() {
		if id := getenv(t.sessionVar); id != "" || getenv(t.presentVar) != "" {
			tool, session = t.Name, id
		}
	}
	return tool, session
}

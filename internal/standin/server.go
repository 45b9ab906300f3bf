package standin

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
)

const (
	// subagentTask is the task of every subagent, by which its requests are known.
	subagentTask = "Play the stand-in's script for a subagent."
	// Summary is the answer to every request in the [Aside] lane.
	Summary = "The stand-in's summary of the conversation."

	usualTokens = 100
	maxBody     = 64 << 20
)

// model is the stand-in's side of one session.
type model struct {
	tool tool
	root string
	tag  string // keeps call IDs apart when a session is continued

	mu       sync.Mutex
	main     []Step
	sub      []Step
	spawnID  string // the call that started the latest subagent
	requests []Request
}

func newModel(t tool, root string, script []Step) *model {
	return &model{tool: t, root: root, tag: strings.ToLower(rand.Text()[:8]), main: script}
}

// envelope is the little that the stand-in reads of a request, in any protocol.
type envelope struct {
	Model      string            `json:"model"`
	Stream     bool              `json:"stream"`
	Tools      []json.RawMessage `json:"tools"`
	ToolChoice json.RawMessage   `json:"tool_choice"`
	Messages   []json.RawMessage `json:"messages"`
	Input      []json.RawMessage `json:"input"`
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	speak := protocolAt(r.URL.Path)
	// A request with a host in its address asks for a proxy, which this is not.
	if r.Method != http.MethodPost || r.URL.Host != "" || speak == nil {
		http.NotFound(w, r)
		return
	}
	var e envelope
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err == nil {
		err = json.Unmarshal(body, &e)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	answer := m.answer(e, body)
	answer.model = e.Model
	answer.stream = e.Stream || strings.HasSuffix(r.URL.Path, ":streamGenerateContent")
	speak(w, answer)
}

// answer keeps a request and takes the next step of its lane.
func (m *model) answer(e envelope, body []byte) reply {
	m.mu.Lock()
	defer m.mu.Unlock()

	request := Request{Lane: Main, Size: len(body), Text: textOf(body)}
	step := Say(Summary)
	switch {
	case e.aside():
		request.Lane = Aside
	case m.spawnID != "" && strings.Contains(request.Text, subagentTask) && !strings.Contains(request.Text, m.spawnID):
		request.Lane = Sub
		step = next(&m.sub)
	default:
		step = next(&m.main)
	}
	m.requests = append(m.requests, request)

	r := reply{id: fmt.Sprintf("%s%04d", m.tag, len(m.requests)), tokens: usualTokens}
	if step.full {
		r.tokens = m.tool.window
	}
	if step.verb == say {
		r.text = step.text
		return r
	}
	if step.verb == delegate {
		m.spawnID, m.sub = r.id, step.steps
	}
	c := m.tool.call(step, m.root)
	r.call = &c
	return r
}

func next(script *[]Step) Step {
	if len(*script) == 0 {
		return Say("Done.")
	}
	step := (*script)[0]
	*script = (*script)[1:]
	return step
}

// aside reports whether the request is for a summary or a title. Most tools
// then offer nothing to call, but two are known only by their words.
func (e envelope) aside() bool {
	items := slices.Concat(e.Messages, e.Input)
	for _, item := range items[max(0, len(items)-2):] {
		text := string(item)
		if strings.Contains(text, "create a detailed summary of") || strings.Contains(text, "CONTEXT CHECKPOINT COMPACTION") {
			return true
		}
	}
	// In code mode, Codex lists its tools among the input.
	offered := len(e.Input) > 0 || slices.ContainsFunc(e.Tools, func(t json.RawMessage) bool {
		return strings.Contains(string(t), `"name"`)
	})
	return !offered || string(e.ToolChoice) == `"none"`
}

func (m *model) log() Log {
	m.mu.Lock()
	defer m.mu.Unlock()
	return Log{Requests: slices.Clone(m.requests), Unplayed: len(m.main) + len(m.sub)}
}

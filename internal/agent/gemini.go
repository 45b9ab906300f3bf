package agent

import (
	"cmp"
	"strconv"
	"strings"

	"retoma/internal/evidence"
)

type geminiPayload struct {
	Event      string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Cwd        string `json:"cwd"`
	Prompt     string `json:"prompt"`
	Message    string `json:"prompt_response"`
	Reentry    bool   `json:"stop_hook_active"`
	Tool       string `json:"tool_name"`
	Input      struct {
		Command    string `json:"command"`
		Dir        string `json:"dir_path"`
		Background bool   `json:"is_background"`
		File       string `json:"file_path"`
		StartLine  int    `json:"start_line"`
		EndLine    int    `json:"end_line"`
		Offset     int    `json:"offset"`
		Limit      int    `json:"limit"`
	} `json:"tool_input"`
	Response struct {
		Content string    `json:"llmContent"`
		Display string    `json:"returnDisplay"`
		Error   *struct{} `json:"error"`
	} `json:"tool_response"`
}

func decodeGemini(event string, payload []byte) (Event, Encoder, error) {
	var p geminiPayload
	if err := unmarshal(payload, &p); err != nil {
		return Event{}, nil, err
	}
	e := Event{Agent: Gemini, Session: p.Session, Dir: p.Cwd}
	switch event = cmp.Or(p.Event, event); event {
	case "":
		return Event{}, nil, errNoEvent
	case "SessionStart":
		// Context given here is glued to the user's prompt, which breaks
		// --resume and custom commands.
		e.Kind = Start
	case "BeforeAgent":
		e.Kind, e.Heard, e.Text = Prompt, true, withoutHookContext(p.Prompt)
	case "BeforeTool":
		e.Kind = BeforeTool
		p.call(&e)
	case "AfterTool":
		e.Kind, e.Heard = AfterTool, true
		p.call(&e)
	case "AfterAgent":
		e.Kind, e.Text, e.Reentry = Stop, p.Message, p.Reentry
	case "SessionEnd":
		e.Kind = End
	}
	if e.Heard {
		e.Compaction = lastCompaction(p.Transcript, `"removeIds":`)
	}
	return e, func(r Reply) []byte {
		if r.Deny != "" {
			return object("decision", `"deny"`, "reason", quote(r.Deny))
		}
		return claudeEncoder(event)(r)
	}, nil
}

// withoutHookContext drops what start hooks put in front of a prompt.
func withoutHookContext(prompt string) string {
	for strings.HasPrefix(prompt, "<hook_context>") {
		_, prompt, _ = strings.Cut(prompt, "</hook_context>")
		prompt = strings.TrimSpace(prompt)
	}
	return prompt
}

func (p *geminiPayload) call(e *Event) {
	in := p.Input
	switch p.Tool {
	case "run_shell_command":
		e.Command, e.Dir = in.Command, within(e.Dir, in.Dir)
		if e.Kind == AfterTool {
			e.Status, e.Output = p.result()
		}
	case "read_file":
		e.read(in.File, in.StartLine <= 1 && in.EndLine == 0 && in.Offset == 0 && in.Limit == 0)
	case "write_file", "replace":
		if p.Response.Error == nil {
			e.edit(in.File)
		}
	default:
		e.OwnTool = strings.HasPrefix(p.Tool, "mcp_retoma_")
	}
}

// result reads the lines that Gemini adds below a command's output. Success
// has no line of its own, so it takes the closing line with no other above it.
func (p *geminiPayload) result() (evidence.Status, string) {
	unfinished := evidence.Status{Ending: evidence.Unfinished}
	text := strings.TrimSuffix(strings.TrimPrefix(p.Response.Content, "<untrusted_context>\n"), "\n</untrusted_context>")
	text, ran := strings.CutPrefix(text, "Output: ")
	if p.Input.Background || !ran && strings.HasPrefix(text, "Command ") { // cancelled, timed out, moved to the background
		return unfinished, text
	}
	// The display is the bare output, so a line within it is not Gemini's.
	bare := 0
	if strings.HasPrefix(text, p.Response.Display) {
		bare = len(strings.TrimRight(p.Response.Display, "\n"))
	}
	var status evidence.Status
	for {
		i := strings.LastIndexByte(text, '\n')
		if i < bare {
			break
		}
		label, value, _ := strings.Cut(text[i+1:], ": ")
		code, err := strconv.Atoi(value)
		switch {
		case label == "Process Group PGID" && ran && p.Response.Error == nil:
			status = evidence.Exit(0)
		case label == "Process Group PGID", label == "Background PIDs":
		case label == "Signal" && err == nil:
			status = unfinished
		case label == "Exit Code" && err == nil && status != unfinished:
			return evidence.Exit(code), geminiOutput(text[:i])
		default:
			return status, geminiOutput(text)
		}
		text = text[:i]
	}
	return status, geminiOutput(text)
}

func geminiOutput(text string) string {
	if text == "(empty)" {
		return ""
	}
	return text
}

package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// bin is the folder of the binary under test, which is built as users build it.
var bin string

// builtVar hands bin to a copy of the tests that a test has started.
const builtVar = "RETOMA_TEST_BIN"

func TestMain(m *testing.M) {
	flag.Parse()
	if bin = os.Getenv(builtVar); bin != "" {
		os.Exit(m.Run())
	}
	os.Exit(buildAndRun(m))
}

func buildAndRun(m *testing.M) int {
	dir, err := os.MkdirTemp("", "retoma-bin")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(dir)
	if out, err := exec.Command("go", "build", "-race="+strconv.FormatBool(race), "-o", dir, ".").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "%v\n%s", err, out)
		return 1
	}
	bin = dir
	status := m.Run()
	// A hook exits 0 and a killed process has no status, so races are reported in files.
	reports, _ := filepath.Glob(filepath.Join(bin, "race.*"))
	for _, name := range reports {
		report, _ := os.ReadFile(name)
		fmt.Fprintf(os.Stderr, "FAIL: a data race in the binary under test\n%s", report)
		status = 1
	}
	return status
}

// environ is an environment with nothing of the user's in it, and no agent tool on its PATH.
func environ(home string) []string {
	git, _ := exec.LookPath("git")
	return []string{
		"PATH=" + strings.Join([]string{bin, filepath.Dir(git), "/usr/bin", "/bin"}, string(os.PathListSeparator)),
		"HOME=" + home, "GIT_CONFIG_NOSYSTEM=1", "TZ=UTC", "GORACE=atexit_sleep_ms=0 log_path=" + filepath.Join(bin, "race"),
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
}

// TestScripts runs the transcripts in testdata/script. Besides testscript's own commands they have:
//
//	repo [DIR]                     make DIR a Git repository on main, commit its files, and enter it
//	commit [MESSAGE]               commit everything
//	event SESSION KIND [ARG...]    send Claude Code's hook an event; see claudeEvent
//	json PATH WANT                 compare part of the last standard output, such as runs.0.outcome or runs.len
//	keep PATH VARIABLE             put part of the last standard output in a variable
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".home")
			env.Vars = append(env.Vars, environ(home)...)
			return os.Mkdir(home, 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"repo": cmdRepo, "commit": cmdCommit, "event": cmdEvent, "json": cmdJSON,
			"keep": func(ts *testscript.TestScript, _ bool, args []string) { ts.Setenv(args[1], pluck(ts, args[0])) },
		},
	})
}

func cmdRepo(ts *testscript.TestScript, _ bool, args []string) {
	dir := ts.MkAbs(append(args, "repo")[0])
	ts.Check(os.MkdirAll(dir, 0o777))
	ts.Check(ts.Chdir(dir))
	ts.Check(ts.Exec("git", "init", "-q", "-b", "main"))
	cmdCommit(ts, false, []string{"Start"})
}

func cmdCommit(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("git", "add", "-A"))
	ts.Check(ts.Exec("git", "commit", "-q", "--allow-empty", "-m", append(args, "Work")[0]))
}

func cmdEvent(ts *testscript.TestScript, _ bool, args []string) {
	file := filepath.Join(ts.Getenv("WORK"), ".payload.json")
	ts.Check(os.WriteFile(file, claudeEvent(ts.MkAbs("."), args[0], args[1], args[2:]...), 0o600))
	ts.Check(ts.Exec("sh", "-c", `retoma hook claude < "$0"`, file))
}

// claudeEvent returns a hook payload as Claude Code sends it. The kinds are:
//
//	start [SOURCE]    subagent    prompt TEXT    stop [MESSAGE]    restop    end
//	before COMMAND    ran COMMAND STATUS [OUTPUT]    edit FILE    will-edit FILE    will-read FILE
//
// In OUTPUT, \n and \t stand for a newline and a tab.
func claudeEvent(dir, session, kind string, args ...string) []byte {
	args = append(args, "", "", "")
	p := map[string]any{"session_id": session, "cwd": dir, "transcript_path": "/nowhere.jsonl"}
	tool := func(event, name, key, value string) {
		p["hook_event_name"], p["tool_name"], p["tool_input"] = event, name, map[string]string{key: value}
	}
	switch output := strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(args[2]); kind {
	case "start":
		p["hook_event_name"], p["source"] = "SessionStart", strings.Fields(args[0] + " startup")[0]
	case "subagent":
		p["hook_event_name"], p["agent_id"], p["agent_type"] = "SubagentStart", "a1", "general-purpose"
	case "prompt":
		p["hook_event_name"], p["prompt"] = "UserPromptSubmit", args[0]
	case "stop", "restop":
		p["hook_event_name"], p["last_assistant_message"], p["stop_hook_active"] = "Stop", args[0], kind == "restop"
	case "end":
		p["hook_event_name"], p["reason"] = "SessionEnd", "other"
	case "before":
		tool("PreToolUse", "Bash", "command", args[0])
	case "ran":
		if args[1] == "0" {
			tool("PostToolUse", "Bash", "command", args[0])
			p["tool_response"] = map[string]string{"stdout": output, "stderr": ""}
		} else {
			tool("PostToolUseFailure", "Bash", "command", args[0])
			p["error"] = "Exit code " + args[1] + "\n" + output
		}
	case "edit":
		tool("PostToolUse", "Edit", "file_path", filepath.Join(dir, args[0]))
		p["tool_response"] = map[string]string{}
	case "will-edit":
		tool("PreToolUse", "Edit", "file_path", filepath.Join(dir, args[0]))
	case "will-read":
		tool("PreToolUse", "Read", "file_path", filepath.Join(dir, args[0]))
	default:
		panic("unknown kind of event: " + kind)
	}
	data, _ := json.Marshal(p)
	return data
}

func cmdJSON(ts *testscript.TestScript, negated bool, args []string) {
	if got := pluck(ts, args[0]); (got == args[1]) == negated {
		ts.Fatalf("%s is %s", args[0], got)
	}
}

// pluck returns part of the last standard output: a string as it is, anything else as JSON.
func pluck(ts *testscript.TestScript, path string) string {
	var v any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &v))
	for key := range strings.SplitSeq(path, ".") {
		switch node := v.(type) {
		case map[string]any:
			v = node[key]
		case []any:
			if i, err := strconv.Atoi(key); key == "len" {
				v = len(node)
			} else if err == nil && i < len(node) {
				v = node[i]
			} else {
				ts.Fatalf("%s: no item %s among %d", path, key, len(node))
			}
		default:
			ts.Fatalf("%s: nothing has the key %s", path, key)
		}
	}
	if s, ok := v.(string); ok {
		return s
	}
	data, _ := json.Marshal(v)
	return string(data)
}

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var full = flag.Bool("full", false, "run the heavy tests at their full size")

// sized returns a heavy test's short size, or its full one under -full.
func sized[T any](short, whole T) T {
	if *full {
		return whole
	}
	return short
}

// repo is a folder in which a test runs the binary and Git, with a home of its own.
// Only command, try and exec may be called from other goroutines: the rest end the test when they fail.
type repo struct {
	t   testing.TB
	dir string
	env []string // append to it to set a variable
}

// newFolder returns an empty folder that is no repository.
func newFolder(t testing.TB) *repo {
	t.Helper()
	base, err := filepath.EvalSymlinks(t.TempDir())
	home, dir := filepath.Join(base, "home"), filepath.Join(base, "project")
	if err := errors.Join(err, os.Mkdir(home, 0o700), os.Mkdir(dir, 0o777)); err != nil {
		t.Fatal(err)
	}
	return &repo{t, dir, environ(home)}
}

// newRepo returns a repository on main, wired for Claude Code, with everything committed.
// The arguments go to retoma init.
func newRepo(t testing.TB, args ...string) *repo {
	t.Helper()
	r := newFolder(t)
	r.git("init", "-q", "-b", "main")
	r.retoma(append([]string{"init", "--agents", "claude"}, args...)...)
	r.commit("Start")
	return r
}

// at returns another folder with the same home: a subfolder, or "../NAME" for a clone or a worktree.
func (r *repo) at(name string) *repo { return &repo{r.t, r.path(name), slices.Clone(r.env)} }

// path returns the absolute form of a path with forward slashes.
func (r *repo) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(r.dir, filepath.FromSlash(name))
}

// command prepares a program to run in the folder. "retoma" is the binary under test.
func (r *repo) command(program string, args ...string) *exec.Cmd {
	if program == "retoma" {
		program = filepath.Join(bin, program)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = r.dir, r.env
	return cmd
}

// result is how a program ended. The status is -1 if it was killed or never started.
type result struct {
	stdout, stderr string
	status         int
}

func (res result) String() string {
	return fmt.Sprintf("status %d\n%s%s", res.status, res.stdout, res.stderr)
}

// exec runs a program, whatever its status.
func (r *repo) exec(stdin []byte, program string, args ...string) result {
	var stdout, stderr strings.Builder
	cmd := r.command(program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return result{"", err.Error(), -1}
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// try runs retoma, whatever its status.
func (r *repo) try(args ...string) result { return r.exec(nil, "retoma", args...) }

// must runs a program that has to succeed, and returns its standard output.
func (r *repo) must(stdin []byte, program string, args ...string) string {
	r.t.Helper()
	res := r.exec(stdin, program, args...)
	if res.status != 0 {
		r.t.Fatalf("%s %.200q: %v", program, args, res)
	}
	return res.stdout
}

// retoma runs a command that has to succeed, and returns its standard output.
func (r *repo) retoma(args ...string) string {
	r.t.Helper()
	return r.must(nil, "retoma", args...)
}

// json runs a command that has to succeed with --json, and decodes what it prints into v.
func (r *repo) json(v any, args ...string) {
	r.t.Helper()
	out := r.retoma(append([]string{"--json"}, args...)...)
	if err := json.Unmarshal([]byte(out), v); err != nil {
		r.t.Fatalf("retoma %q: %v\n%s", args, err, out)
	}
}

// event sends the hook an event of Claude Code, and returns the hook's answer. See [claudeEvent].
func (r *repo) event(session, kind string, args ...string) string {
	r.t.Helper()
	return r.must(claudeEvent(r.dir, session, kind, args...), "retoma", "hook", "claude")
}

// git runs Git, which has to succeed, and returns its output without the last newline.
func (r *repo) git(args ...string) string {
	r.t.Helper()
	return strings.TrimSuffix(r.must(nil, "git", args...), "\n")
}

// commit commits everything.
func (r *repo) commit(message string) {
	r.t.Helper()
	r.git("add", "-A")
	r.git("commit", "-q", "--allow-empty", "-m", message)
}

// write makes or replaces a file, and the folders above it.
func (r *repo) write(name, text string) {
	r.t.Helper()
	path := r.path(name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		r.t.Fatal(err)
	}
}

// read returns a file that has to exist.
func (r *repo) read(name string) string {
	r.t.Helper()
	data, err := os.ReadFile(r.path(name))
	if err != nil {
		r.t.Fatal(err)
	}
	return string(data)
}

func (r *repo) exists(name string) bool {
	_, err := os.Lstat(r.path(name))
	return err == nil
}

// glob returns the matching paths, sorted, relative to the folder and with forward slashes.
func (r *repo) glob(pattern string) []string {
	paths, _ := filepath.Glob(r.path(pattern))
	for i, path := range paths {
		rel, _ := filepath.Rel(r.dir, path)
		paths[i] = filepath.ToSlash(rel)
	}
	return paths
}

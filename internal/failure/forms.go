package failure

import "strings"

func isRoutine(s string, c cues) bool {
	switch {
	case s == "":
		return true
	case hasPrefix(s, "✓", "✔", "√", "○", "ok ", "ok\t", "PASS", "--- PASS", "--- SKIP", "=== RUN", "=== PAUSE", "=== CONT", "=== NAME",
		"?   ", "$ ", "[+] ", "[       OK ]", "[ RUN  ", "# Subtest:", "# duration_ms", "duration_ms:", "Start at ", "Duration ", "Time: ", "Snapshots:", "go: downloading"):
		return true
	case c&saysPassed != 0 && c&counted == 0 && (hasSuffix(s, " ok", "OK", "PASSED", " passed") || contains(s, " PASSED ")):
		return true
	case c&counted != 0:
		return !countsFailures(s)
	case hasPrefix(s, "Downloading", "Downloaded", "Compiling ", "Installing ", "Fetching ", "Collecting ", "Unpacking ", "Setting up ",
		"Requirement already", "Finished ", "Get:", "Checking ", "platform ", "rootdir:", "plugins:", "cachedir:", "configfile:", "collected "):
		return c&(shouted|labelled|saysFailed) == 0
	}
	return isAdvice(s)
}

// isAdvice recognises what build tools print after every failure alike.
func isAdvice(s string) bool {
	return hasPrefix(s, "A complete log of this run", "This is probably not a problem with", "info Visit ", "Re-run ", "Run with ",
		"To see the full stack", "For more information about", "note: run with ", "* Try:", "> Run with ", "* Get more help", "> Get more help",
		"-> [Help", "(See full trace", "Ran all test suites", "Node.js v", "Please refer to ", "See dump files",
		"note: Some details", "[Help ", "[*] ", "Try '", "Use --", "During handling of the above", "The above exception was") || contains(s, "Run with --", "/_logs/")
}

// countsFailures reports whether a tally has a failure count that is not zero.
func countsFailures(s string) bool {
	for part := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == ',' || r == ';' || r == '|' }) {
		part = strings.TrimSpace(part)
		if readCues(part)&(saysError|saysFailed) != 0 && !hasPrefix(part, "0 ") && !hasSuffix(part, " 0", "=0") && !contains(part, " 0 ") {
			return true
		}
	}
	return false
}

// isVerdict recognises a line that says "failed" or "error" and little else.
func isVerdict(s string, c cues) bool {
	if c&counted != 0 && (c&(thrown|saysCompare) == 0 || c&saysPassed != 0) {
		return true
	}
	switch strings.ToLower(strings.Trim(s, "=-*_!⎯:. ")) {
	case "fail", "failed", "failures", "errors", "build failed", "build failure", "test failed", "compilation error", "failed tests":
		return true
	}
	return hasPrefix(s, "FAILURE: Build", "BUILD FAILED", "error: could not compile", "error: aborting due", "error: test failed",
		"error: recipe", "error: Recipe", "Failed at the ", "Test failed.", "rake aborted", "Test Suites:", "ERROR task failed", "Lifecycle script", "⎯") ||
		hasPrefix(s, "make", "gmake") && contains(s, "] Error ") || contains(s, "recipe for target", "Command failed", "command failed")
}

// isExit recognises a report that a child process ended badly.
func isExit(s string) bool {
	if hasPrefix(s, "exit status ", "Exit status ", "Exit code ", "code ELIFECYCLE", "errno ", "Traceback (most recent", "stack backtrace:") {
		return true
	}
	if at := strings.Index(s, "xit"); at >= 0 && len(s) < 200 {
		_, _, located := cutLocation(s)
		return !located && hasPrefix(s[at:], "xited with", "xit code", "xit status", "xit value") && !hasSuffix(s, " 0", " 0.")
	}
	return false
}

// isBareTitle recognises a title that leaves the test's name to the next line.
func isBareTitle(s string) bool { return s == "Failure:" || s == "Error:" }

// testTitle returns the test that s reports as failed, and how sure that is.
func testTitle(s string, c cues) (name string, weight float64) {
	if name, ok := cutPrefix(s, "--- FAIL: ", "● ", "not ok ", "(fail) ", "[-] ", "FAIL in ", "ERROR in (", "#   Failed test", "Failure → ", "Error → ", "Failure -> ", "Error -> ", "[FAIL] ", "[  FAILED  ] ", "[Fail] ", "FAIL: "); ok {
		if hasPrefix(name, "Console") || contains(name, "# TODO") {
			return "", 0
		}
		return name, 1
	}
	switch {
	case isBareTitle(s):
		return s, 0.9
	case startsWithDigit(s) && hasPrefix(skipDigits(s), ") "):
		return strings.TrimSpace(skipDigits(s)[1:]), 0.9
	case hasPrefix(s, "_") && hasSuffix(s, "_") && contains(s, "_ ") && contains(s, " _"):
		return strings.Trim(s, "_ "), 1
	case hasPrefix(s, "---- ") && hasSuffix(s, " stdout ----"):
		return strings.TrimSuffix(s[len("---- "):], " stdout ----"), 1
	case hasPrefix(s, "✕ ", "× ", "✖ ", "✗ ", "✘ ") && c&labelled == 0:
		_, name, _ = strings.Cut(s, " ")
		return name, 0.7
	case hasPrefix(s, "Failed ") && hasSuffix(s, "s]"):
		return s[len("Failed "):], 1
	case c&shouted == 0:
		return "", 0
	case hasPrefix(s, "ERROR: test"), hasPrefix(s, "ERROR: ") && hasSuffix(s, ")") && strings.Count(s, " ") == 2:
		return s[len("ERROR: "):], 1
	case hasPrefix(s, "FAILED ", "FAIL "), hasPrefix(s, "ERROR ") && contains(s, ".py"):
		_, name, _ = strings.Cut(s, " ")
		if name = strings.TrimSpace(name); isFileName(name) && !strings.Contains(name, "::") {
			return name, 0.75 // a whole file, whose tests are named below
		}
		return name, 0.8
	}
	for _, mark := range [...]string{" <<< ", " ... FAIL", " ... ERROR", " FAILED", " *** FAILED"} {
		if name, _, ok := strings.Cut(s, mark); ok && !hasPrefix(s, "> Task", ":") {
			if hasPrefix(mark, " ...") || hasSuffix(s, "%]") {
				return strings.TrimPrefix(name, "test "), 0.6 // a progress report; the details follow later
			}
			return name, 0.9
		}
	}
	return "", 0
}

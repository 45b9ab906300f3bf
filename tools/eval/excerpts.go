package main

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"retoma/internal/failure"
	"retoma/internal/plain"
	"retoma/internal/redact"
)

// A buildLog is the output of a failed build, with the lines that explain it.
type buildLog struct {
	ID, Language, Output string
	Labelled             []string
}

// scoreExcerpts compares excerpts with the labelled lines, beside two baselines.
func scoreExcerpts(w io.Writer, dir string) error {
	logs, err := readJSONLines[buildLog](filepath.Join(dir, "logs.jsonl.gz"))
	if err != nil {
		return err
	}
	mask := redact.New(nil, nil).Text
	methods := []struct {
		name string
		pick func(output string) []string
	}{
		{"excerpt", func(output string) []string { return failure.Excerpt(output, mask) }},
		{"last 12 lines", func(output string) []string {
			lines := trimmedLines(output)
			return lines[max(len(lines)-12, 0):]
		}},
		{"whole log", trimmedLines},
	}
	for _, m := range methods {
		hits, recall := 0, 0.0
		for _, log := range logs {
			if share := log.shareFound(m.pick(log.Output)); share > 0 {
				hits++
				recall += share
			}
		}
		fmt.Fprintf(w, "%-14s %5.1f%% hits, %5.1f%% recall on %d logs\n",
			m.name, percent(hits, len(logs)), 100*recall/float64(max(len(logs), 1)), len(logs))
	}
	return nil
}

// shareFound returns the share of the labelled lines that the excerpt holds.
func (l buildLog) shareFound(excerpt []string) float64 {
	labelled := trimmedLines(strings.Join(l.Labelled, "\n"))
	excerpt = trimmedLines(strings.Join(excerpt, "\n"))
	found := 0
	for i, want := range labelled {
		// A label may start or end in the middle of a line.
		partial := (i == 0 || i == len(labelled)-1) && utf8.RuneCountInString(want) >= 8
		if slices.ContainsFunc(excerpt, func(got string) bool {
			return got == want || partial && strings.Contains(got, want) ||
				strings.HasPrefix(want, got) && utf8.RuneCountInString(got) >= 120
		}) {
			found++
		}
	}
	return float64(found) / float64(max(len(labelled), 1))
}

func trimmedLines(text string) []string {
	var lines []string
	for line := range strings.Lines(plain.Clean(text)) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

package main

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// A session is what one agent ran and edited, in order.
type session struct {
	ID, Language string
	Steps        []step
}

// A step is a command with its result, or else the path of an edited file.
type step struct {
	Command      string
	Exit         *int // nil when the agent tool reported no status
	Output, Edit string
}

func readSessions(dir string) ([]session, error) {
	return readJSONLines[session](filepath.Join(dir, "sessions.jsonl.gz"))
}

// readJSONLines decodes a gzipped file that holds one JSON value a line.
func readJSONLines[T any](path string) ([]T, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	z, err := gzip.NewReader(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var all []T
	for dec := json.NewDecoder(z); ; {
		var v T
		if err := dec.Decode(&v); errors.Is(err, io.EOF) {
			return all, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: value %d: %w", path, len(all)+1, err)
		}
		all = append(all, v)
	}
}

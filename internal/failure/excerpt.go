package failure

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"retoma/internal/plain"
)

// Excerpt returns the lines that best explain a failure.
func Excerpt(output string, mask func(string) string) []string {
	var lines []string
	for l := range strings.Lines(mask(plain.Clean(output[max(len(output)-1<<16, 0):]))) {
		if l = strings.TrimSpace(l); l != "" {
			lines = append(lines, plain.Cut(l, 240))
		}
	}
	return lines[max(len(lines)-12, 0):]
}

// Headline returns the most telling line of an excerpt.
func Headline(excerpt []string) string {
	if len(excerpt) == 0 {
		return ""
	}
	return plain.Line(excerpt[0], 240)
}

// Signature identifies the error in an excerpt.
func Signature(excerpt []string) string {
	sum := sha256.Sum256([]byte(Headline(excerpt)))
	return hex.EncodeToString(sum[:6])
}

// Places returns the files that an excerpt points at.
func Places(excerpt []string) []string {
	var places []string
	for word := range strings.FieldsSeq(strings.Join(excerpt, " ")) {
		if file, _, ok := strings.Cut(word, ":"); ok && strings.Contains(file, ".") {
			places = append(places, file)
		}
	}
	return places
}

// A Condenser keeps a bounded part of the output written to it.
type Condenser struct{ tail []byte }

func (c *Condenser) Write(p []byte) (int, error) {
	c.tail = append(c.tail, p...)
	c.tail = c.tail[max(len(c.tail)-1<<16, 0):]
	return len(p), nil
}

// String returns the condensed log.
func (c *Condenser) String() string { return string(c.tail) }

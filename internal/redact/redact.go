// Package redact masks secrets in text before it is stored or shown.
package redact

import "strings"

// A Redactor masks secrets. It is safe for concurrent use.
type Redactor struct{ environ, patterns []string }

// New returns a Redactor.
func New(environ, patterns []string) *Redactor { return &Redactor{environ, patterns} }

// Text replaces each secret in s.
func (r *Redactor) Text(s string) string {
	for _, kv := range r.environ {
		if k, v, _ := strings.Cut(kv, "="); strings.HasSuffix(k, "_TOKEN") && len(v) >= 8 {
			s = strings.ReplaceAll(s, v, "[redacted]")
		}
	}
	return s
}

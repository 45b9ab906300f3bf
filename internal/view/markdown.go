package view

import (
	"net/url"
	"strings"

	"retoma/internal/plain"
)

// text returns stored text for one line of Markdown, where it can make no
// link, image or tag. Code spans stay as they are: nothing in one is markup.
func text(s string, limit int) string {
	s = plain.Line(s, limit)
	if !strings.ContainsAny(s, "<[]`\\") {
		return s
	}
	// Only single, paired backticks are trusted to make the spans that they seem to.
	spans := strings.Count(s, "`")%2 == 0 && !strings.Contains(s, "``") && !strings.Contains(s, "<!--")
	var b strings.Builder
	inCode := false
	for _, r := range s {
		switch {
		case r == '`' && spans:
			inCode = !inCode
		case inCode:
		case r == '<':
			b.WriteString("&lt;")
			continue
		case strings.ContainsRune("[]`\\", r):
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// link returns a link to a file, with a label that is already Markdown.
func link(label, file string) string {
	if strings.ContainsAny(file, " ()<>%#?:\\\"\n") {
		file = strings.NewReplacer("(", "%28", ")", "%29", ":", "%3A").Replace((&url.URL{Path: file}).EscapedPath())
	}
	return "[" + label + "](" + file + ")"
}

// LinkTargets returns the files to which some Markdown links, wiki links included.
func LinkTargets(markdown string) map[string]bool {
	targets := map[string]bool{}
	for _, form := range [][3]string{{"](", ")", ""}, {"[[", "]]", ".md"}} {
		for _, rest := range strings.Split(markdown, form[0])[1:] {
			target, _, _ := strings.Cut(rest, form[1])
			target, _, _ = strings.Cut(strings.Trim(target, "<>"), "|")
			if decoded, err := url.PathUnescape(target); err == nil {
				target = decoded
			}
			targets[strings.TrimPrefix(target, "./")+form[2]] = true
		}
	}
	return targets
}

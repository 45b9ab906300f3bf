package probe

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// followImports carries what the text of a real file imports, and returns the
// text with every import leading into the mirror. It takes any @word for an
// import, even in code, because tools differ in what they skip.
func (m *mirror) followImports(file, text string) string {
	if !m.imports {
		return text
	}
	var out strings.Builder
	fenced := false
	for line := range strings.Lines(text) {
		fenced = fenced != strings.HasPrefix(strings.TrimSpace(line), "```")
		for quoted := false; ; {
			before, word, after, found := cutImport(line)
			out.WriteString(before)
			if !found {
				break
			}
			quoted = quoted != (strings.Count(before, "`")%2 == 1)
			out.WriteString("@" + m.followImport(file, word, fenced || quoted))
			quoted = quoted != (strings.Count(word, "`")%2 == 1)
			line = after
		}
	}
	return out.String()
}

// cutImport splits a line around its first @word. A backslash keeps a space in the word.
func cutImport(line string) (before, word, after string, found bool) {
	for i, previous := 0, ' '; i < len(line); i, previous = i+1, rune(line[i]) {
		if line[i] != '@' || previous <= unicode.MaxASCII && (unicode.IsLetter(previous) || unicode.IsDigit(previous)) {
			continue
		}
		end := i + 1
		for end < len(line) && (line[end] > ' ' || line[end] == ' ' && line[end-1] == '\\') {
			end++
		}
		if end > i+1 {
			return line[:i], line[i+1 : end], line[end:], true
		}
	}
	return line, "", "", false
}

// followImport returns the word that names the same file in the mirror.
func (m *mirror) followImport(file, word string, code bool) string {
	name, _, _ := strings.Cut(strings.ReplaceAll(word, `\ `, " "), "#")
	target := locate(name, filepath.Dir(file), m.home)
	place, carried := m.carry(file, target)
	if !carried {
		place = m.at(target)
		if _, err := os.Lstat(target); err != nil && !code && strings.EqualFold(filepath.Ext(name), ".md") {
			m.flag(defect{file, name, danglingImport})
		}
	}
	dir := filepath.Dir(m.at(file))
	if locate(name, dir, m.at(m.home)) == place {
		return word
	}
	if rel, err := filepath.Rel(dir, place); err == nil && filepath.IsLocal(name) {
		place = rel
	}
	return strings.ReplaceAll(filepath.ToSlash(place), " ", `\ `)
}

// locate returns the path that a name in the folder dir stands for.
func locate(name, dir, home string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}

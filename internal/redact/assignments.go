package redact

import "strings"

// named finds the value that goes with a secret's name: in an assignment, a
// header, a flag, an XML element or a sentence.
func (w word) named() (span, bool) {
	name := w.String()
	kind := nameSecrecy(name)
	if kind == public && (w.text[w.end] == '=' || w.text[w.end] == ':') && (isUpper(w.text[w.end-1]) || hasPrefix(name, "senha", "segredo", "chave")) {
		kind = envSecrecy(name)
	}
	if kind == public && len(name) == len("BY") && strings.EqualFold(name, "BY") && hasSuffix(w.before(), "IDENTIFIED ", "identified ") {
		kind = password
	}
	if kind == public {
		return span{}, false
	}
	if name == "PASS" && w.text[w.end] != '=' { // a test runner's verdict
		return span{}, false
	}
	i, form := w.separator()
	if kind == scheme {
		v := readValue(w.text, i)
		return v.span, form == spaced && len(v.text) >= 16 && isRandom(v.text) && !v.isCode()
	}
	if form == spaced {
		return w.spacedValue(kind, i)
	}
	if form == none {
		return span{}, false
	}
	if kind == password || kind == token {
		if at, ok := w.blockValue(i); ok {
			return at, true
		}
	}
	v := readValue(w.text, i)
	switch kind {
	case header:
		return credential(w.text, v)
	case cookie:
		return cookies(w.text, v)
	}
	if strings.EqualFold(v.text, "bearer") {
		return credential(w.text, v)
	}
	if hasSuffix(w.before(), "?", "&") {
		v = v.cutAt("&#")
	} else if hasSuffix(strings.TrimRight(w.before(), " "), ";") {
		v = v.cutAt(";")
	} else if first := v.cutAt(",;)"); len(first.text) >= 3 && !first.isLiteral() {
		return span{}, false // token=null,next=…
	}
	if hasSuffix(w.before(), "${") || hasSuffix(w.before(), "/", ".") && form == loose && !v.quoted && !isStrong(v.text) {
		return span{}, false // a default in the shell, or a path before a message
	}
	if kind == keyLike && isCommit(v.text) && name != strings.ToUpper(name) {
		return span{}, false
	}
	return v.span, v.isSecret(kind, w.settles(form, v))
}

// A form is how a name is joined to its value.
type form uint8

const (
	none   form = iota
	spaced      // --password value, or prose
	tight       // name=value, as in the shell and in URLs
	loose       // name = value or name: value, as in code, YAML and messages
)

// separator returns where the value after w starts, and what joins them.
func (w word) separator() (int, form) {
	s, i := w.text, w.end
	if hasPrefix(s[i:], ">") && hasSuffix(w.before(), "<") && strings.Contains(w.after(), "</"+w.String()) {
		return i + 1, tight
	}
	i = skip(s[:min(i+len(`\"]`), len(s))], i, func(c byte) bool { return strings.IndexByte("\\\"'`]*", c) >= 0 })
	quoted := i > w.end
	j := skip(s, i, isBlank)
	for _, annotation := range [...]string{": str =", ": string =", ": String =", ": &str =", "string ="} {
		if hasPrefix(s[j:], annotation) {
			j += len(annotation) - 1
		}
	}
	switch {
	case hasPrefix(s[j:], "==", "::", "=~"):
		return j, none
	case hasPrefix(s[j:], ":=", "=>", "?="):
		return skip(s, j+2, isBlank), loose
	case hasPrefix(s[j:], "=") && j == w.end && !hasPrefix(s[j+1:], " "):
		return j + 1, tight
	case hasPrefix(s[j:], "=") && j == w.end && isUpper(s[j-1]):
		return j, none // NAME= command
	case hasPrefix(s[j:], ":**"):
		return skip(s, j+len(":**"), isBlank), loose
	case hasPrefix(s[j:], "=", ":"):
		return skip(s, j+1, isBlank), loose
	case quoted && hasPrefix(s[j:], ",") && w.isSetterArgument():
		return skip(s, j+1, isBlank), loose
	case quoted && hasPrefix(s[j:], "value="):
		return j + len("value="), loose
	case j > i:
		return j, spaced
	case hasPrefix(s[j:], "\n") && hasSuffix(w.before(), "name: "): // a Kubernetes variable
		if next := skip(s, j+1, isBlank); hasPrefix(s[next:], "value: ") {
			return next + len("value: "), loose
		}
	}
	return j, none
}

// isSetterArgument recognises Setenv("NAME", value) and ["--flag", value].
func (w word) isSetterArgument() bool {
	call := strings.ToLower(strings.TrimRight(w.before(), `"'`))
	return w.text[w.start] == '-' || hasSuffix(call, "env(", "set(", "put(", "add(", "header(", "property(", "setdefault(", "define(", ".get(")
}

// settles reports whether the form alone shows that v is data, even if it
// looks like a word of code or prose.
func (w word) settles(f form, v value) bool {
	if v.quoted {
		return true
	}
	name := w.String()
	rest, _, _ := strings.Cut(w.text[v.end:min(v.end+reach, len(w.text))], "\n")
	lead := strings.TrimRight(lastLine(w.before()), "abcdefghijklmnopqrstuvwxyz.")
	if f == tight {
		// Only a keyword argument in a call has this form in code.
		inCall := hasSuffix(lead, "(", ", ") || hasPrefix(rest, ",", ")")
		return name[0] == '-' || !inCall || name == strings.ToUpper(name) && !strings.Contains(v.text, "_")
	}
	// A line of YAML or INI holds nothing else.
	alone := strings.Trim(lead, " \t-") == "" && (strings.TrimSpace(rest) == "" || hasPrefix(rest, " #"))
	isConfig := strings.Contains(w.text[w.end:v.start], ":") && !strings.Contains(w.text[w.end:v.start], "=")
	return alone && (isConfig || !isName(v.text))
}

// blockValue finds the lines of a YAML block that starts at i.
func (w word) blockValue(i int) (span, bool) {
	s := w.text
	if !hasPrefix(s[i:], "|\n", "|-\n", ">\n", ">-\n") {
		return span{}, false
	}
	indent := len(lastLine(w.before()))
	start := i + strings.IndexByte(s[i:], '\n') + 1
	end := start
	for row := range strings.Lines(s[start:]) {
		if skip(row, 0, isBlank) <= indent {
			break
		}
		end += len(row)
	}
	start = skip(s[:end], start, isBlank)
	text := strings.TrimSpace(s[start:end])
	return span{start, start + len(text)}, !isPlaceholder(text)
}

// spacedValue finds the value after a flag, or in a sentence or a directive
// such as "the password is X" and "login me password X".
func (w word) spacedValue(kind secrecy, i int) (span, bool) {
	name, v := w.String(), readValue(w.text, i)
	if kind > password {
		return span{}, false
	}
	if name[0] == '-' {
		const prose = " flag option is to and or for in with the string as "
		return v.span, !hasPrefix(name, "--no-", "--ask-") && !hasPrefix(v.text, "-") && !listed(prose, v.text) && v.isSecret(kind, true)
	}
	lead := lastLine(w.before())
	if hasSuffix(lead, "ENV ", "setenv ", "set ", "set -x ", "set -gx ") && strings.Contains(name, "_") || strings.Contains(lead, "machine ") && strings.Contains(lead, " login ") {
		return v.span, v.isSecret(kind, true)
	}
	if kind == password && v.quoted && (name == "PASSWORD" || name == "BY" || hasSuffix(lead, "with ", "identified ")) { // SQL
		return v.span, v.isLiteral()
	}
	// "the password for the staging database is X"
	const most, links = 6, " is was to é era eh será foi como "
	linked := false
	for n := 0; n <= most && v.text != ""; n++ {
		if n == 0 || linked {
			v = v.withoutPunctuation()
			if v.standsOut(kind, linked) {
				return v.span, true
			}
		}
		if hasSuffix(v.text, ".", ",") || v.quoted {
			break
		}
		linked = listed(links, strings.TrimSuffix(v.text, ":")) || hasSuffix(v.text, ":") && n > 0 || linked && listed(" now agora ", v.text)
		if next := skip(w.text, v.end, isBlank); next > v.end {
			v = readValue(w.text, next)
		} else {
			break
		}
	}
	return span{}, false
}

// credential returns what follows the scheme in an Authorization header.
func credential(s string, v value) (span, bool) {
	const schemes = " bearer basic token digest negotiate ntlm apikey api-key key bot oauth ssws "
	end := wordEnd(s, v.start)
	if !listed(schemes, strings.ToLower(s[v.start:end])) {
		return v.span, v.isSecret(token, false)
	}
	if strings.EqualFold(s[v.start:end], "digest") {
		return restOfHeader(s, skip(s, end, isBlank), "\r\n'"), hasPrefix(s[end:], " username=")
	}
	v = readValue(s, skip(s, end, isBlank))
	return v.span, v.start > end && !v.quoted && v.isLiteral() && (!isName(v.text) || len(v.text) >= 12)
}

// cookies returns the pairs of a Cookie header.
func cookies(s string, v value) (span, bool) {
	name := skip(s, v.start, func(c byte) bool { return isWord(c) || c == '.' })
	if name == v.start || !hasPrefix(s[name:], "=") || isPlaceholder(readValue(s, name+1).text) {
		return span{}, false
	}
	return restOfHeader(s, v.start, "\r\n\"'\\"), true
}

func restOfHeader(s string, start int, ends string) span {
	return span{start, skip(s, start, func(c byte) bool { return strings.IndexByte(ends, c) < 0 })}
}

package words

import (
	"strings"
	"unicode/utf8"
)

// Stem cuts English and Portuguese endings off a word from [Split].
//
// One set of rules serves both languages, because nothing tells the language of
// a word in a two-word query, and Snowball's Portuguese rules need the accents
// that people leave out. It also lets "migration" and "migração" meet.
func Stem(word string) string {
	if len(word) < 3 || strings.ContainsAny(word, "0123456789") {
		return word
	}
	if word[0] >= utf8.RuneSelf {
		return withoutCyrillicEnding(word)
	}
	if stem := irregular(word); stem != "" {
		return stem
	}
	word = singular(word)
	if stem := irregular(word); stem != "" {
		return stem
	}
	// A second round makes "rendered" end where "render" does.
	for range 2 {
		word = withoutEnding(word)
	}
	if n := len(word); n > 3 && strings.IndexByte("aeiouy", word[n-1]) >= 0 && !keepsVowel(word) {
		word = word[:n-1]
	}
	if n := len(word); n > 4 && word[n-1] == word[n-2] {
		word = word[:n-1]
	}
	return word
}

// irregular returns the stem of a word that the rules would get wrong, or "".
func irregular(word string) string {
	switch word {
	case "use", "used", "using", "usage", "usar", "usa", "uso", "usado", "usada", "usando", "usam", "usou":
		return "use"
	case "add", "added", "adding":
		return "add"
	case "ran":
		return "run"
	case "built":
		return "build"
	case "wrote", "written":
		return "writ"
	case "broke", "broken":
		return "break"
	case "sent":
		return "send"
	case "kept":
		return "keep"
	case "indices":
		return "index"
	case "children":
		return "child"
	case "decision", "decisao":
		return "decid"
	case "ids":
		return "id"
	case "item", "iten":
		return "item"
	case "error", "erro":
		return "err"
	case "alias", "aliases", "aliased":
		return "alias"
	case "redis", "https", "cors", "news", "docker", "header", "string", "portal", "comment", "format":
		return word
	}
	return ""
}

// keepsVowel reports whether a word would become another without its last letter.
func keepsVowel(word string) bool {
	switch word {
	case "data", "mode", "beta", "meta", "java", "demo", "logo", "repo", "cors", "plane", "party", "dado", "redo":
		return true
	}
	return false
}

func singular(word string) string {
	n := len(word)
	if n < 4 || word[n-1] != 's' {
		return word
	}
	switch body := word[:n-3]; word[n-3:] {
	case "oes", "aes":
		if n > 4 {
			return body + "ao"
		}
	case "ais":
		return body + "al"
	case "eis":
		return body + "el"
	case "ies":
		if n > 4 {
			return body + "y"
		}
	case "ens":
		if strings.HasSuffix(body, "ag") || strings.HasSuffix(body, "ig") || body == "ord" {
			return body + "em"
		}
	case "ses", "xes", "zes":
		if strings.HasSuffix(body, "s") || strings.HasSuffix(body, "tu") || word[n-3] == 'x' {
			return word[:n-2]
		}
	}
	if word[n-2] == 's' || strings.HasSuffix(word, "tus") || strings.HasSuffix(word, "ous") {
		return word
	}
	return word[:n-1]
}

// An ending is cut where at least stem bytes stay, and gives way to what is in its place.
type ending struct {
	text  string
	stem  int
	place string
}

// withoutEnding applies the first ending that fits. They are sorted by their last letter for speed.
func withoutEnding(word string) string {
	switch word[len(word)-1] {
	case 'a':
		return cutEnding(word, []ending{{"encia", 4, ""}, {"ancia", 4, ""}, {"adora", 4, ""}, {"ada", 3, ""}, {"ida", 4, ""}, {"ava", 4, ""}, {"iva", 5, ""}, {"ica", 5, ""}, {"ia", 4, ""}})
	case 'c':
		return cutEnding(word, []ending{{"ic", 4, ""}})
	case 'd':
		return cutEnding(word, []ending{{"eed", 1, "eed"}, {"ated", 4, ""}, {"ied", 2, "y"}, {"ized", 4, ""}, {"ised", 5, ""}, {"ed", 3, ""}})
	case 'e':
		return cutEnding(word, []ending{{"amente", 4, ""}, {"mente", 6, ""}, {"idade", 4, ""}, {"ate", 4, ""}, {"ize", 4, ""}, {"ise", 5, ""},
			{"ance", 5, ""}, {"ence", 5, ""}, {"ente", 5, ""}, {"able", 4, ""}, {"ible", 5, ""}, {"ive", 5, ""}, {"ilure", 2, "il"}})
	case 'g':
		return cutEnding(word, []ending{{"ating", 4, ""}, {"izing", 4, ""}, {"ising", 5, ""}, {"ing", 3, ""}})
	case 'i':
		return cutEnding(word, []ending{{"ei", 3, ""}})
	case 'l':
		return cutEnding(word, []ending{{"avel", 4, ""}, {"ivel", 5, ""}, {"al", 5, ""}, {"ful", 4, ""}})
	case 'm':
		return cutEnding(word, []ending{{"aram", 3, ""}, {"eram", 3, ""}, {"iram", 3, ""}, {"avam", 3, ""}, {"agem", 2, "ag"}, {"am", 3, ""}, {"em", 4, ""}})
	case 'n':
		return cutEnding(word, []ending{{"ization", 4, ""}, {"isation", 4, ""}, {"ification", 3, "if"}, {"ation", 4, ""}, {"ation", 2, "at"}, {"ssion", 2, "ss"}, {"tion", 3, "t"}, {"sion", 4, "s"}})
	case 'o':
		return cutEnding(word, []ending{{"izacao", 4, ""}, {"acao", 3, ""}, {"icao", 3, ""}, {"ssao", 2, "ss"}, {"sao", 4, "s"}, {"amento", 3, ""}, {"imento", 4, ""}, {"mento", 4, "ment"},
			{"ando", 4, ""}, {"endo", 3, ""}, {"indo", 3, ""}, {"ado", 3, ""}, {"ido", 4, ""}, {"ivo", 5, ""}, {"ico", 5, ""}, {"io", 4, ""}})
	case 'r':
		return cutEnding(word, []ending{{"ador", 4, ""}, {"ator", 4, ""}, {"izar", 4, ""}, {"ier", 4, "y"}, {"ar", 3, ""}, {"er", 4, ""}, {"ir", 4, ""}, {"tor", 4, "t"}})
	case 's':
		return cutEnding(word, []ending{{"iness", 4, "y"}, {"ness", 4, ""}})
	case 't':
		return cutEnding(word, []ending{{"ment", 5, ""}, {"ment", 0, "ment"}, {"ent", 5, ""}})
	case 'u':
		return cutEnding(word, []ending{{"ou", 3, ""}, {"eu", 4, ""}, {"iu", 4, ""}})
	case 'y':
		return cutEnding(word, []ending{{"ability", 4, ""}, {"ibility", 5, ""}, {"ity", 4, ""}, {"ency", 5, ""}, {"ply", 0, "ply"}, {"ly", 4, ""}})
	case 'z':
		return cutEnding(word, []ending{{"iz", 4, ""}})
	}
	return word
}

func cutEnding(word string, endings []ending) string {
	for _, e := range endings {
		if stem, ok := strings.CutSuffix(word, e.text); ok && len(stem) >= e.stem {
			// English doubles the consonant in "running" and "logger", but not in "calling".
			if n := len(stem); e.place == "" && n > 3 && stem[n-1] == stem[n-2] && strings.IndexByte("bdgmnpt", stem[n-1]) >= 0 {
				return stem[:n-1]
			}
			return stem + e.place
		}
	}
	return word
}

// withoutCyrillicEnding drops the last vowels, which carry most inflection.
func withoutCyrillicEnding(word string) string {
	if stem := strings.TrimRight(word, "аеиоуыьэюяіє"); utf8.RuneCountInString(stem) >= 3 {
		return stem
	}
	return word
}

// Slips returns the stems of the words that one typing slip would turn into word.
func Slips(word string) map[string]bool {
	stems := map[string]bool{}
	for i := range len(word) {
		before, after := word[:i], word[i+1:]
		stems[Stem(before+after)] = true
		if after != "" {
			stems[Stem(before+after[:1]+word[i:i+1]+after[1:])] = true
		}
		for c := 'a'; c <= 'z'; c++ {
			stems[Stem(before+string(c)+after)] = true
			stems[Stem(before+string(c)+word[i:])] = true
		}
	}
	return stems
}

package failure

import (
	"cmp"
	"slices"
	"strings"
)

// How a line's position and company change its score.
const (
	halfDistance = 200  // lines from the end at which nearness counts half
	lastingShare = 0.85 // of a sure error's score, what no distance takes away
	reportGap    = 250  // errors further apart than this are separate reports
	earlierStep  = 0.5  // a later command ran, so this one was survived
	verdictShare = 0.6
	alikeCost    = 0.15 // for each better line of the same form
	loneWarning  = 0.6  // the weight of a warning that no error follows
)

// How much of its credit a line passes on to the next.
const (
	nestedShare  = 0.95
	levelShare   = 0.88
	apartShare   = 0.65
	unsureShare  = 0.85 // when only its wording made the first line telling
	leadShare    = 0.5  // to the line above
	closingShare = 0.78 // upwards from an end
)

// What the last line gets before the end of the log, and before a verdict.
const (
	endCredit     = 0.5
	verdictCredit = 0.45
)

// score rates each line by its own weight, by where it stands, and by the
// telling line that it continues or leads up to.
func score(lines []line) []float64 {
	promoteWarnings(lines)
	own := ownScores(lines)
	discountAlike(lines, own)
	scores := slices.Clone(own)
	for i, l := range lines {
		switch {
		case l.kind >= trouble, l.kind == aside && l.weight > asideWeight:
			creditFollowing(lines[i:], scores[i:], own[i])
			creditPreceding(lines[:i+1], scores[:i+1], own[i])
		case l.kind == verdict && i > 0 && lines[i-1].kind != verdict && l.cues&counted == 0:
			creditLastWords(lines[:i], scores[:i], verdictCredit*own[i]/(l.weight*verdictShare))
		}
	}
	creditLastWords(lines, scores, endCredit)
	return scores
}

// promoteWarnings takes warnings seriously when no error follows them: the tool
// was probably told to fail on them.
func promoteWarnings(lines []line) {
	for i := len(lines) - 1; i >= 0 && !lines[i].strong(); i-- {
		if l := &lines[i]; l.kind == aside && l.weight > 0 && contains(l.text, "warn", "Warn", "WARN") {
			l.weight = loneWarning
		}
	}
}

// ownScores discounts a line's weight for what came after it: a run that went
// on for long, or went on to another command, probably survived it. Errors
// that stand close together are one report, and share the position of the last.
func ownScores(lines []line) []float64 {
	scores := make([]float64, len(lines))
	reportEnd, nextStrong, step := -1, 0, 1.0
	for i, l := range slices.Backward(lines) {
		if strings.HasPrefix(l.text, "$ ") {
			step, reportEnd = earlierStep, -1
		}
		position := i
		if l.strong() {
			if reportEnd < 0 || nextStrong-i > reportGap {
				reportEnd = i
			}
			position, nextStrong = reportEnd, i
		}
		lasting := lastingShare * l.weight
		nearness := halfDistance / (halfDistance + float64(len(lines)-1-position))
		scores[i] = l.weight * step * (lasting + (1-lasting)*nearness)
		if l.kind == verdict {
			scores[i] *= verdictShare
		}
	}
	return scores
}

// discountAlike makes each further line of the same form count for less. So the
// first error, from which the others tend to follow, gets room for its details,
// and no single form crowds out the rest.
func discountAlike(lines []line, scores []float64) {
	var order []int
	for i, s := range scores {
		if s > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	type form struct {
		kind   kind
		weight float64
	}
	forms, shapes := map[form]float64{}, map[uint64]float64{}
	for _, i := range order {
		f, s := form{lines[i].kind, lines[i].weight}, shape(lines[i].body)
		scores[i] /= 1 + alikeCost*(forms[f]+shapes[s])
		if shapes[s]++; shapes[s] == 1 {
			forms[f]++
		}
	}
}

// creditFollowing passes the score of lines[0] on to the lines that continue it.
func creditFollowing(lines []line, scores []float64, credit float64) {
	const reach = 32
	first := lines[0]
	if !first.strong() {
		credit *= unsureShare
	}
	for i := 1; i < min(len(lines), reach); i++ {
		l := lines[i]
		switch {
		case l.kind == routine, l.kind == verdict && i > 1, l.kind == aside && l.indent <= first.indent, l.kind == title && i > 1:
			return
		case l.foreign: // the project's own frame may lie below many of these
		case l.indent > first.indent:
			credit *= nestedShare
		case l.spaced && i > 1, l.indent < first.indent:
			credit *= apartShare
		default:
			credit *= levelShare
		}
		scores[i] = max(scores[i], credit*l.substance())
	}
}

// creditPreceding passes the score of the last line on to those that say where
// it happened: the test's title, a file's name above its lint rows, the failing
// statement, the innermost calls of a Python traceback.
func creditPreceding(lines []line, scores []float64, credit float64) {
	const reach = 80
	last := len(lines) - 1
	raise := func(i int, share float64) { scores[i] = max(scores[i], credit*share) }
	if last > 0 && lines[last-1].kind != routine && !lines[last].spaced {
		raise(last-1, leadShare*lines[last-1].substance())
	}
	if !lines[last].strong() {
		return
	}
	frameShare := 0.85
	for i := last - 1; i >= max(last-reach, 0); i-- {
		switch l := lines[i]; {
		case isLintRow(lines[last].body) && isFileName(l.body) && !startsWithDigit(l.body):
			raise(i, 1)
			return
		case hasPrefix(l.body, ">  ") && hasPrefix(lines[last].body, "E  "):
			raise(i, 0.9)
		case isPythonFrame(l) && (i >= last-3 || !isForeign(l.body)):
			raise(i, frameShare)
			raise(i+1, frameShare*0.9)
			frameShare *= 0.6
		case l.kind == title && lines[last].kind == cause:
			raise(i, 0.9)
			return
		case l.strong(), l.kind == routine:
			return
		}
	}
}

// creditLastWords favours the lines just before an end, where a tool whose
// wording is unknown says why it stopped.
func creditLastWords(lines []line, scores []float64, credit float64) {
	const reach = 60
	for i := len(lines) - 1; i >= max(len(lines)-reach, 0); i-- {
		switch l := lines[i]; {
		case l.kind == verdict || l.kind == routine:
			credit *= 0.98
		case i+1 == len(lines) || shape(l.body) != shape(lines[i+1].body):
			scores[i] = max(scores[i], credit*l.substance()*(1+0.7*l.weight))
			credit *= closingShare
		}
	}
}

// substance is how much of the credit that it is given a line deserves.
func (l line) substance() float64 {
	switch {
	case l.foreign:
		return 0.4
	case l.quoted && !hasPrefix(l.body, ">"):
		return 0.7
	case l.kind == frame:
		return 0.85
	case isRule(l.body) && len(l.body) > 8 && !strings.ContainsAny(l.body, "^~"):
		return 0.3
	case isRule(l.body), l.kind == aside, l.body == "E":
		return 0.6
	}
	return 1
}

// isRule reports whether s only draws: a separator, a caret, a brace.
func isRule(s string) bool {
	return strings.Trim(s, "-=_~^*#|+.`{}()[];⎯─━ ") == ""
}

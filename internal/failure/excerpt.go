package failure

import (
	"cmp"
	"slices"
	"strings"

	"retoma/internal/plain"
)

// The size of an excerpt.
const (
	excerptLines = 12
	lineLimit    = 240
)

// A line is padding if it scores under floorShare of the best. The share falls
// for logs of more than shortLog lines, where the choice is less sure.
const (
	floorShare = 0.35
	shortLog   = 100
)

// Excerpt returns the at most 12 lines, of at most 240 characters, that best
// explain a failure, in the output's own words and order.
//
// mask hides secrets. It sees whole lines in their context, before they are
// cut, and never more than a Condenser keeps.
func Excerpt(output string, mask func(string) string) []string {
	lines := readLog(mask(plain.Clean(condense(output))))
	var excerpt []string
	for _, i := range choose(lines, score(lines)) {
		excerpt = append(excerpt, clip(lines[i].text))
	}
	return excerpt
}

// choose returns the positions of the best lines in order. It leaves out
// repeats, and lines that are far worse than the best.
func choose(lines []line, scores []float64) []int {
	if len(lines) == 0 {
		return nil
	}
	floor := slices.Max(scores) * floorShare * min(1, shortLog/float64(len(lines)))
	var ranked []int
	for i, s := range scores {
		if s > floor || floor == 0 && i >= len(lines)-excerptLines {
			ranked = append(ranked, i)
		}
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	var chosen []int
	for _, i := range ranked {
		if !slices.ContainsFunc(chosen, func(j int) bool { return lines[j].text == lines[i].text }) {
			if chosen = append(chosen, i); len(chosen) == excerptLines {
				break
			}
		}
	}
	slices.Sort(chosen)
	return chosen
}

// clip returns a copy of the start of s. It adds no mark, so that a search for
// the line still finds it in the log, and it does not hold the log in memory.
func clip(s string) string {
	count := 0
	for i := range s {
		if count++; count > lineLimit {
			s = strings.TrimSpace(s[:i])
			break
		}
	}
	return strings.Clone(s)
}

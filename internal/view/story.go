// Package view words the history for people: the story in PROJECT_STATUS.md,
// the progress in a task's file, the index of facts, and the HTML page.
package view

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"retoma/internal/evidence"
	"retoma/internal/failure"
	"retoma/internal/lang"
	"retoma/internal/plain"
	"retoma/internal/record"
)

const (
	maxTitle = 120
	maxLine  = 600
	maxStory = 4000
	// routineMark starts the entry of a record that has nothing to tell but its summary.
	routineMark = "~"
)

// Month returns the key of the month to which a record belongs.
func Month(recordID string) string { return recordID[:min(len(recordID), len("200601"))] }

// MonthHeading opens the part of the story for a [Month].
func MonthHeading(l lang.Lang, month string) string {
	t, err := time.Parse("200601", month)
	if err != nil {
		return "\n## " + l.Pick("Undated", "Sem data") + "\n"
	}
	names := strings.Fields("Janeiro Fevereiro Março Abril Maio Junho Julho Agosto Setembro Outubro Novembro Dezembro")
	return "\n## " + l.Pick(t.Format("January 2006"), names[t.Month()-1]+t.Format(" de 2006")) + "\n"
}

// Entry returns a record's lines in the story, for [Chapter.Add].
func Entry(l lang.Lang, r record.Record, file string) string {
	summary := r.Summary
	if r.Task == "" {
		summary, _, _ = strings.Cut(summary, "\n")
	}
	head := fmt.Sprintf("%s (%s): %s\n", link(r.Time.Format(time.DateOnly), file), standing(l, r), text(summary, maxLine))
	events := events(l, r)
	if len(events) == 0 && !r.Status.Closed() && r.Task != "" {
		return routineMark + head
	}
	var b strings.Builder
	b.WriteString("- " + head)
	for _, event := range events {
		b.WriteString("  - " + event + "\n")
	}
	return b.String()
}

// standing says who left the work, how, and how well that is known.
func standing(l lang.Lang, r record.Record) string {
	var words []string
	if r.Agent != "" {
		words = append(words, text(r.Agent, maxTitle))
	}
	if r.Status != record.Paused {
		words = append(words, "**"+StatusName(l, r.Status)+"**")
	}
	return strings.Join(append(words, string(cmp.Or(r.Grade, evidence.Claimed))), ", ")
}

// StatusName returns a status as people read it.
func StatusName(l lang.Lang, s record.Status) string {
	switch s {
	case record.Blocked:
		return l.Pick("blocked", "bloqueada")
	case record.Done:
		return l.Pick("done", "concluída")
	case record.Abandoned:
		return l.Pick("abandoned", "abandonada")
	default:
		return l.Pick("paused", "pausada")
	}
}

// events words what a record adds to the story.
func events(l lang.Lang, r record.Record) []string {
	var out []string
	add := func(when bool, en, pt, what string) {
		if when && what != "" {
			out = append(out, "**"+l.Pick(en, pt)+":** "+text(what, maxLine))
		}
	}
	if r.Story != "" && r.Task != "" {
		out = append(out, text(r.Story, maxStory))
	}
	add(true, "No longer blocked by", "Deixou de bloquear", r.Unblocked)
	add(r.SetsPhase(), "New phase", "Nova fase", r.Phase)
	add(r.SetsMilestone(), "Milestone", "Marco", r.Milestone)
	out = append(out, reasons(l, r)...)
	for _, question := range r.Settled {
		add(true, "Settled", "Resolvido", question)
	}
	for _, f := range r.Failures {
		if f.State == failure.Resolved && len(f.FixedBy) > 0 && f.Count > 1 {
			add(true, "Fixed", "Corrigido", l.Format("%s, by a change to %s", "%s, com uma mudança em %s", f.Error, plain.List(f.FixedBy, 3)))
		}
	}
	add(true, "Blocked by", "Bloqueio", r.Blocker)
	return out
}

// reasons words a record's decisions and dead ends.
func reasons(l lang.Lang, r record.Record) []string {
	var out []string
	add := func(label, because string, items []record.Reasoned) {
		for _, item := range items {
			line := "**" + label + ":** " + text(item.What, maxLine)
			if item.Why != "" {
				line = strings.TrimSuffix(line, ".") + ". *" + because + ":* " + text(item.Why, maxLine)
			}
			out = append(out, line)
		}
	}
	add(l.Pick("Decided", "Decisão"), l.Pick("Why", "Motivo"), r.Decisions)
	add(l.Pick("Tried and dropped", "Tentado e descartado"), l.Pick("Why", "Motivo"), r.Tried)
	return out
}

// Chapter is one task's part of one month.
type Chapter struct {
	Goal, File string        // "" when the records have no task
	Closed     record.Status // set when a person closed the task

	passages []passage
}

type passage struct {
	text    string
	routine int // how many routine records it stands for
}

// Add appends a record's [Entry]. A run of routine records folds into its last.
func (c *Chapter) Add(entry string) {
	head, routine := strings.CutPrefix(entry, routineMark)
	switch last := len(c.passages) - 1; {
	case !routine:
		c.passages = append(c.passages, passage{text: entry})
	case last >= 0 && c.passages[last].routine > 0:
		c.passages[last] = passage{head, c.passages[last].routine + 1}
	default:
		c.passages = append(c.passages, passage{head, 1})
	}
}

// Markdown returns the chapter under its heading.
func (c *Chapter) Markdown(l lang.Lang) string {
	var b strings.Builder
	heading := l.Pick("Other notes", "Outras notas")
	if c.File != "" {
		heading = link(text(c.Goal, maxTitle), c.File)
	}
	if c.Closed != "" {
		heading += " (" + StatusName(l, c.Closed) + ")"
	}
	b.WriteString("\n### " + heading + "\n\n")
	for _, p := range c.passages {
		if p.routine > 1 {
			b.WriteString(l.Format("- %d routine records, the last on ", "- %d registros de rotina, o último em ", p.routine))
		} else if p.routine == 1 {
			b.WriteString("- ")
		}
		b.WriteString(p.text)
	}
	return b.String()
}

// OpenTask is a task in the story's list of open work.
type OpenTask struct {
	Goal, File, Branch, Next string
	Status                   record.Status
}

// Present is the state with which the story opens. It comes from the records
// alone, so that every clone with the same records tells the same story.
type Present struct {
	record.Direction
	Tasks     []OpenTask
	MoreTasks bool
}

// Story returns the derived block of PROJECT_STATUS.md: the present, then the months.
func Story(l lang.Lang, p Present, months string) string {
	var b strings.Builder
	b.Grow(len(months) + 4096)
	b.WriteString(l.Pick(
		"_Retoma writes this block from its records; text outside it is yours. Agents read AGENT_STATUS.md instead._\n\n## Now\n\n",
		"_O Retoma escreve este bloco a partir dos registros; o texto fora dele é seu. Agentes leem AGENT_STATUS.md._\n\n## Agora\n\n"))
	since := func(en, pt, value string, t time.Time) {
		if value != "" {
			fmt.Fprintf(&b, "- **%s:** %s (%s)\n", l.Pick(en, pt), text(value, maxLine), t.Format(time.DateOnly))
		}
	}
	since("Phase", "Fase", p.Phase, p.PhaseSince)
	since("Last milestone", "Último marco", p.Milestone, p.MilestoneSince)
	for _, question := range p.Questions {
		b.WriteString(l.Format("- **To decide:** %s\n", "- **A decidir:** %s\n", text(question, maxLine)))
	}
	for _, t := range p.Tasks {
		where := StatusName(l, t.Status)
		if t.Branch != "" {
			where += ", " + text(t.Branch, maxTitle)
		}
		b.WriteString(l.Format("- **Open task:** %s (%s)", "- **Tarefa aberta:** %s (%s)", link(text(t.Goal, maxTitle), t.File), where))
		if t.Next != "" {
			b.WriteString(l.Format(". Next: %s", ". A seguir: %s", text(t.Next, maxLine)))
		}
		b.WriteByte('\n')
	}
	switch {
	case p.MoreTasks:
		b.WriteString(l.Pick("- Older open tasks: `retoma task list`\n", "- Tarefas abertas mais antigas: `retoma task list`\n"))
	case len(p.Tasks) == 0 && months == "":
		b.WriteString(l.Pick("Nothing is recorded yet. The story starts with the first `retoma finalize`.\n",
			"Nada foi registrado ainda. A história começa no primeiro `retoma finalize`.\n"))
	case len(p.Tasks) == 0:
		b.WriteString(l.Pick("- No task is open.\n", "- Nenhuma tarefa aberta.\n"))
	}
	b.WriteString(months)
	return b.String()
}

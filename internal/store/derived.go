package store

import (
	"errors"
	"io/fs"
	"strings"

	"retoma/internal/fault"
	"retoma/internal/plain"
	"retoma/internal/textblock"
)

// maxDerived bounds a file that holds a derived block. The story of 100,000
// records is a tenth of it.
const maxDerived = 256 << 20

// TaskBlock marks where a task stands, in its file.
func TaskBlock() textblock.Block { return textblock.Markdown("progress") }

// StoryBlock marks the story in PROJECT_STATUS.md.
func StoryBlock() textblock.Block { return textblock.Markdown("story") }

// FactsBlock marks the list of facts in their index.
func FactsBlock() textblock.Block { return textblock.Markdown("facts") }

// Section is a derived block of a file whose other text belongs to a person.
type Section struct {
	File  string
	Block textblock.Block
	At    textblock.Position
	Title string // the heading of a new file
	// Body derives the block, given the person's text around it.
	Body func(around func() string) string
}

// Derive brings a section up to date, and writes only if that changes the file.
func (s *Store) Derive(sec Section) error {
	data, err := s.Read(sec.File, maxDerived)
	old := string(data)
	text := old
	switch {
	case errors.Is(err, fs.ErrNotExist):
		text = "# " + sec.Title + "\n"
	case err != nil:
		return err
	case strings.HasPrefix(old, "\xff\xfe"), strings.HasPrefix(old, "\xfe\xff"):
		text = plain.Decode(data) // a UTF-8 block cannot stand in a UTF-16 file
	}
	around := func() string {
		own, _ := sec.Block.Remove(text) // Set reports the same error
		return plain.Decode([]byte(own))
	}
	updated, err := sec.Block.Set(text, sec.Body(around), sec.At)
	if err != nil {
		return fault.New("restore or delete the marker, then run: retoma status --write", "%s: %w", sec.File, err)
	}
	if updated == old {
		return nil
	}
	return s.Write(sec.File, []byte(updated))
}

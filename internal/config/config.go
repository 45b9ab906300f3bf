// Package config reads a repository's settings and finds the personal vault.
package config

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"retoma/internal/disk"
	"retoma/internal/fault"
	"retoma/internal/guard"
	"retoma/internal/lang"
	"retoma/internal/plain"
)

const (
	// Path is where the config lies in a repository.
	Path = ".retoma/config.toml"
	// Format is the newest data format that this version reads and writes.
	Format = 1
	// DefaultMemory is the folder of facts unless the config names another.
	DefaultMemory = ".retoma/memory"

	maxSize = 1 << 20
)

// Config is a repository's settings.
type Config struct {
	Format         int           `toml:"format"`
	Language       lang.Lang     `toml:"language"`
	Checks         []string      `toml:"checks"`
	Memory         string        `toml:"memory"`
	Gate           bool          `toml:"gate"`
	SecretPatterns []string      `toml:"secret_patterns"`
	Guards         []guard.Guard `toml:"guard"`

	// Unknown has one error for each key that was not understood. They do not
	// stop the rest from applying: a typo must not switch the guards off.
	Unknown []error `toml:"-"`
}

// Default returns the settings of a repository with no config.
func Default() Config {
	return Config{Format: Format, Language: lang.English, Memory: DefaultMemory}
}

// Load reads the config of the repository at root. With none, it returns the
// defaults and an error that matches [fs.ErrNotExist].
func Load(root string) (Config, error) {
	data, err := disk.At(root).Read(Path, maxSize)
	if err != nil {
		return Default(), err
	}
	return Parse(data)
}

// Parse reads a config file's content.
func Parse(data []byte) (Config, error) {
	text := plain.Decode(data)
	if line := plain.ConflictLine(text); line > 0 {
		return Default(), fault.New("finish the merge in that file", "%s:%d: Git conflict marker", Path, line)
	}
	c := Default()
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&c)
	if c.Format > Format {
		return Default(), fault.New("upgrade Retoma", "%s has format %d, and this version reads up to %d", Path, c.Format, Format)
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		for _, e := range unknown.Errors {
			line, _ := e.Position()
			c.Unknown = append(c.Unknown, fault.New(
				"the keys are format, language, checks, memory, gate, secret_patterns, and rule, commands, edits, reads under [[guard]]",
				"%s:%d: unknown key %q", Path, line, strings.Join(e.Key(), ".")))
		}
	} else if err != nil {
		where := Path
		if e, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := e.Position()
			where = fmt.Sprintf("%s:%d", Path, line)
		}
		return Default(), fault.New("correct that line", "%s: %s", where, strings.TrimPrefix(err.Error(), "toml: "))
	}
	if err := c.settle(); err != nil {
		return Default(), err
	}
	return c, nil
}

// settle puts values in their one spelling and refuses those that cannot work.
func (c *Config) settle() error {
	language, err := ParseLanguage(string(c.Language))
	if err != nil {
		return fault.New(fault.Hint(err), "%s: %w", Path, err)
	}
	c.Language = language

	c.Memory = path.Clean(strings.ReplaceAll(c.Memory, `\`, "/"))
	inGit := slices.Contains(strings.Split(strings.ToLower(c.Memory), "/"), ".git")
	if !filepath.IsLocal(c.Memory) || c.Memory == "." || inGit {
		return fault.New("name a folder inside the repository, such as "+DefaultMemory, "%s: memory = %q is not allowed", Path, c.Memory)
	}
	for _, pattern := range c.SecretPatterns {
		if _, err := regexp.Compile(pattern); err != nil {
			return fault.New("write it in Go's regexp syntax", "%s: secret_patterns: %w", Path, err)
		}
	}
	for _, g := range c.Guards {
		for _, glob := range slices.Concat(g.Edits, g.Reads) {
			if !doublestar.ValidatePattern(glob) {
				return fault.New("close its brackets and braces", "%s: %q is not a valid glob", Path, glob)
			}
		}
	}
	return nil
}

// ParseLanguage reads a language tag such as "en" or "pt-BR".
func ParseLanguage(tag string) (lang.Lang, error) {
	base, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(tag)), "_", "-"), "-")
	if l := lang.Lang(base); l == lang.English || l == lang.Portuguese {
		return l, nil
	}
	return "", fault.Usage(`use "en" or "pt"`, "unknown language %q", tag)
}

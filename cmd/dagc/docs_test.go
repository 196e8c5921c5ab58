package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func manuals(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("../../docs/*.md")
	texts := map[string]string{}
	for _, path := range append(paths, "../../README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	return texts
}

// TestManualsCommands runs each command on an example that the manuals show. After a "$ " prompt, the
// lines that follow must be in its output, in that order. A line of "…" stands for any others.
func TestManualsCommands(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	command := regexp.MustCompile("(?m)^(\\$ )?(?:dagc|go run \\./cmd/dagc) ([^|#>\n]*examples/[^|#>\n]*).*\n((?:[^$`\n].*\n|\n)*)")
	ran := 0
	for path, text := range manuals(t) {
		for at := command.FindStringSubmatchIndex(text); at != nil; at = command.FindStringSubmatchIndex(text) {
			args, shown, prompted := text[at[4]:at[5]], text[at[6]:at[7]], at[2] >= 0
			text = text[at[6]:]
			run := exec.Command("dagc", strings.Fields(args)...)
			run.Dir = dir
			output, err := run.CombinedOutput()
			ran++
			if err != nil {
				t.Errorf("%s: dagc %s: %v\n%s", path, args, err, output)
			}
			if missing := firstMissing(string(output), shown); prompted && missing != "" {
				t.Errorf("%s: dagc %s does not print\n%s", path, args, missing)
			}
		}
	}
	if ran < 10 {
		t.Errorf("found only %d commands", ran)
	}
}

func firstMissing(output, shown string) string {
	for part := range strings.SplitSeq(shown, "…\n") {
		var found bool
		if _, output, found = strings.Cut(output, part); !found {
			return part
		}
	}
	return ""
}

func TestManualsLinks(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	for path, text := range manuals(t) {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if page, _ := os.ReadFile(target); match[2] != "" && !hasHeading(string(page), match[2]) {
				t.Errorf("%s: %s has no heading for #%s", path, target, match[2])
			}
		}
	}
}

func hasHeading(page, anchor string) bool {
	return regexp.MustCompile(`(?mi)^#+ ` + strings.ReplaceAll(regexp.QuoteMeta(anchor), "-", `\W+`) + `\W*$`).MatchString(page)
}

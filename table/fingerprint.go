package table

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/dagc/dagc/plan"
)

// Fingerprint returns a short text that changes when a source's files do, or "" where they are not at hand. It rests
// on their sizes and on the end of the last one, and not on their times, which a copy or a checkout would change.
func (Inspector) Fingerprint(dir string, file *plan.File) string {
	if _, ok := descriptor(file); ok {
		return ""
	}
	l, err := list(dir, file)
	if err != nil || len(l.files) == 0 {
		return ""
	}
	var bytes int64
	for _, f := range l.files {
		bytes += f.Size()
	}
	last := l.files[len(l.files)-1]
	in, err := last.Open()
	if err != nil {
		return ""
	}
	defer in.Close()
	end := make([]byte, min(last.Size(), 4<<10))
	if _, err := in.ReadAt(end, last.Size()-int64(len(end))); err != nil && !errors.Is(err, io.EOF) {
		return ""
	}
	return fmt.Sprintf("%d-%d-%08x", len(l.files), bytes, crc32.ChecksumIEEE(end))
}

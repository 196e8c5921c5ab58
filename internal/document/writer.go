package document

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"sync"
	"unicode"
	"unicode/utf16"
)

// Writer streams JSON for people to read: a tall list or mapping has a line for each part, and any
// other stays on one line. It keeps the first error for Close.
type Writer struct {
	out      io.Writer
	buffer   []byte
	open     []level
	afterKey bool
	flushed  int
	err      error
	// helpers only fill their buffers, for InParallel.
	helpers []*Writer
}

type level struct {
	closer      byte
	tall, begun bool
}

const flushAt = 60 << 10

// NewWriter returns a writer of one JSON value.
func NewWriter(out io.Writer) *Writer { return &Writer{out: out, buffer: make([]byte, 0, 8<<10)} }

// Close ends the line and writes what is buffered.
func (w *Writer) Close() error {
	w.buffer = append(w.buffer, '\n')
	w.flush()
	return w.err
}

func (w *Writer) flush() {
	if w.err == nil {
		_, w.err = w.out.Write(w.buffer)
	}
	w.flushed, w.buffer = w.flushed+len(w.buffer), w.buffer[:0]
}

// Len is the number of bytes so far.
func (w *Writer) Len() int { return w.flushed + len(w.buffer) }

// BeginList opens a list.
func (w *Writer) BeginList() { w.begin('[', ']') }

// BeginMapping opens a mapping.
func (w *Writer) BeginMapping() { w.begin('{', '}') }

// Tall gives each part of what was just opened a line of its own.
func (w *Writer) Tall() { w.open[len(w.open)-1].tall = true }

func (w *Writer) begin(opener, closer byte) {
	w.separate()
	w.buffer = append(w.buffer, opener)
	w.open = append(w.open, level{closer: closer})
}

// End closes the innermost list or mapping.
func (w *Writer) End() {
	last := w.open[len(w.open)-1]
	w.open = w.open[:len(w.open)-1]
	if last.tall && last.begun {
		w.newLine()
	}
	w.buffer = append(w.buffer, last.closer)
	if len(w.buffer) >= flushAt && w.out != nil {
		w.flush()
	}
}

// InParallel continues a list with what each of some functions writes. They run at once, each with a writer of its own.
// Every one must write something.
func (w *Writer) InParallel(parts ...func(*Writer)) {
	for len(w.helpers) < len(parts)-1 {
		w.helpers = append(w.helpers, &Writer{})
	}
	var group sync.WaitGroup
	helpers := w.helpers[:len(parts)-1]
	for i, helper := range helpers {
		helper.buffer, helper.open = helper.buffer[:0], append(helper.open[:0], w.open...)
		helper.open[len(helper.open)-1].begun = true
		group.Go(func() { parts[i+1](helper) })
	}
	parts[0](w)
	group.Wait()
	for _, helper := range helpers {
		w.flush()
		w.buffer, helper.buffer = helper.buffer, w.buffer
	}
}

func (w *Writer) separate() {
	if w.afterKey || len(w.open) == 0 {
		w.afterKey = false
		return
	}
	last := &w.open[len(w.open)-1]
	if last.begun {
		w.buffer = append(w.buffer, ',')
	}
	if last.tall {
		w.newLine()
	} else if last.begun {
		w.buffer = append(w.buffer, ' ')
	}
	last.begun = true
}

func (w *Writer) newLine() {
	w.buffer = append(w.buffer, '\n')
	for range w.open {
		w.buffer = append(w.buffer, "  "...)
	}
}

// Key begins an entry of a mapping.
func (w *Writer) Key(name string) {
	w.String(name)
	w.buffer = append(w.buffer, ": "...)
	w.afterKey = true
}

// String writes text. It escapes all that a terminal would not show, beyond what JSON asks.
func (w *Writer) String(text string) {
	w.separate()
	safe := 0
	for safe < len(text) && text[safe]-' ' <= '~'-' ' && text[safe] != '"' && text[safe] != '\\' {
		safe++
	}
	out := append(append(w.buffer, '"'), text[:safe]...)
	for _, r := range text[safe:] {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case ' ' <= r && r <= '~':
			out = append(out, byte(r))
		case unicode.IsPrint(r):
			out = append(out, string(r)...)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		}
	}
	w.buffer = append(out, '"')
}

// Number writes the shortest digits that read back as the number. JSON has nothing beyond the
// largest one, which stands for them.
func (w *Writer) Number(value float64) {
	w.separate()
	if math.IsNaN(value) || math.IsInf(value, 0) {
		value = math.MaxFloat64
	}
	switch size := math.Abs(value); {
	case size < 1e15 && value == math.Trunc(value):
		w.buffer = strconv.AppendInt(w.buffer, int64(value), 10)
	case size >= 1e-6 && size < 1e21:
		w.buffer = strconv.AppendFloat(w.buffer, value, 'f', -1, 64)
	default:
		w.buffer = strconv.AppendFloat(w.buffer, value, 'e', -1, 64)
	}
}

// Bool writes true or false.
func (w *Writer) Bool(flag bool) { w.Literal(strconv.FormatBool(flag)) }

// Literal writes what is JSON already, such as null.
func (w *Writer) Literal(json string) {
	w.separate()
	w.buffer = append(w.buffer, json...)
}

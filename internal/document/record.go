package document

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dagc/dagc/plan/diag"
)

// Key is one key of a record that is read into a T.
type Key[T any] struct {
	Name string
	// Help describes the key in the JSON Schema.
	Help     string
	Required bool
	Codec[T]
}

// Field returns the key that a part of T stands under.
func Field[T, V any](name string, part func(*T) *V, codec Codec[V], help string) Key[T] {
	return Key[T]{Name: name, Help: help, Codec: Via(part, codec)}
}

// Needed returns the key as one that may not be left out.
func (k Key[T]) Needed() Key[T] {
	k.Required = true
	return k
}

// Record is a mapping with known keys, at most 128 of them.
type Record[T any] struct {
	Keys []Key[T]
	// Unknown, if set, sees each other key first, and says whether it has dealt with it.
	Unknown func(name string, v Value, into *T) bool
}

// Keys returns a record of some keys.
func Keys[T any](keys ...Key[T]) *Record[T] { return &Record[T]{Keys: keys} }

// Codec returns the record's codec.
func (r *Record[T]) Codec() Codec[T] {
	return Codec[T]{Read: r.Read, Write: r.Write, Empty: r.Empty, Check: r.Check, Schema: r.Schema}
}

// Find returns a key's place in the record, or -1.
func (r *Record[T]) Find(name string) int {
	for i := range r.Keys {
		if r.Keys[i].Name == name {
			return i
		}
	}
	return -1
}

// Names returns the names of all keys.
func (r *Record[T]) Names() []string {
	names := make([]string, len(r.Keys))
	for i := range r.Keys {
		names[i] = r.Keys[i].Name
	}
	return names
}

// Read reads a mapping. It reports keys that are missing only where nothing else is wrong with the
// mapping itself, since they are likely to be misspelt.
func (r *Record[T]) Read(v Value, into *T) {
	var given [128]bool
	before, nested := v.Errors(), 0
	for name, value := range v.Pairs() {
		i := r.Find(name)
		if i < 0 {
			r.unknown(name, value, into)
		} else if key := &r.Keys[i]; key.ReadsNull || !value.IsNull() {
			nested -= v.Errors()
			key.Read(value, into)
			nested += v.Errors()
			given[i] = true
		}
	}
	if v.Errors() > before+nested {
		return
	}
	for i := range r.Keys {
		if r.Keys[i].Required && !given[i] {
			v.Fail("", "%s lacks the key %q", v.subject(), r.Keys[i].Name)
		}
	}
}

func (r *Record[T]) unknown(name string, v Value, into *T) {
	if r.Unknown != nil && r.Unknown(name, v, into) {
		return
	}
	fix := diag.SuggestOrList(name, r.Names())
	if before, _, glued := strings.Cut(name, ":"); glued && r.Find(before) >= 0 {
		fix = "put a space after the colon"
	}
	v.Key().Fail(fix, "unknown key %q", name)
}

// Write writes the keys that are not empty as a mapping on one line.
func (r *Record[T]) Write(w *Writer, from *T) {
	w.BeginMapping()
	r.WriteKeys(w, from)
	w.End()
}

// WriteKeys adds the keys that are not empty to the mapping that is open.
func (r *Record[T]) WriteKeys(w *Writer, from *T) {
	for i := range r.Keys {
		if key := &r.Keys[i]; !key.Empty(from) {
			w.Key(key.Name)
			key.Write(w, from)
		}
	}
}

// Empty reports whether no key would be written.
func (r *Record[T]) Empty(value *T) bool {
	return !slices.ContainsFunc(r.Keys, func(key Key[T]) bool { return !key.Empty(value) })
}

// Check says what Read would have refused of a value that was built in Go.
func (r *Record[T]) Check(value *T) error {
	for i := range r.Keys {
		switch key := &r.Keys[i]; {
		case key.Empty(value):
			if key.Required {
				return under(key.Name, errors.New("is missing"))
			}
		case key.Check != nil:
			if err := key.Check(value); err != nil {
				return under(key.Name, err)
			}
		}
	}
	return nil
}

func under(key string, err error) error { return fmt.Errorf("%q %w", key, err) }

func mustBe(holds bool, what string) error {
	if holds {
		return nil
	}
	return errors.New("must be " + what)
}

// Schema describes the record.
func (r *Record[T]) Schema() Schema {
	properties, required := Schema{}, []string{}
	for _, key := range r.Keys {
		property := key.Schema()
		property["description"] = key.Help
		properties[key.Name] = property
		if key.Required {
			required = append(required, key.Name)
		}
	}
	schema := Schema{"type": "object", "properties": properties, "additionalProperties": false}
	if len(required) > 0 {
		schema["required"] = required
	}
	return schema
}

package document

import (
	"github.com/dagc/dagc/plan/diag"
	"github.com/dagc/dagc/plan/field"
)

// FieldType is the type of a field, such as long.
func FieldType() Codec[field.Type] {
	return Codec[field.Type]{
		Read: func(v Value, t *field.Type) {
			text, ok := v.Text()
			if !ok {
				return
			}
			if *t, ok = field.ParseType(text); !ok {
				v.Fail(diag.SuggestOrList(text, field.TypeNames()), "unknown type %q", text)
			}
		},
		Write:  func(w *Writer, t *field.Type) { w.String(t.String()) },
		Empty:  isZero[field.Type],
		Check:  func(t *field.Type) error { return mustBe(t.Valid(), "a known type") },
		Schema: func() Schema { return EnumSchema(field.TypeNames()...) },
	}
}

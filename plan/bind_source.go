package plan

import (
	"errors"
	"io/fs"

	"github.com/dagc/dagc/plan/diag"
)

// source binds a source, and returns the statistics that its file gave, if any.
func (b *binding) source(wanted bool) (sampled *Stats) {
	d, op := b.def, b.op
	op.File = b.file()
	if d.Fields != nil {
		op.Fields = b.statedFields()
	}
	switch {
	case d.misread:
	case d.Fields == nil:
		sampled = b.inspect()
	case op.Fields != nil && wanted && b.inspector != nil && !b.statesSize():
		sampled = b.inspect()
	}

	if len(d.PartitionedBy)+len(d.SortedBy)+len(d.GroupedBy) > 0 || d.Replicated {
		op.Layout = &Layout{
			PartitionedBy: b.columns(b.ofOutput("partitioned_by"), d.PartitionedBy),
			SortedBy:      b.order(b.ofOutput("sorted_by"), d.SortedBy),
			GroupedBy:     b.columns(b.ofOutput("grouped_by"), d.GroupedBy),
			Replicated:    d.Replicated,
		}
	}
	return sampled
}

func (b *binding) statesSize() bool {
	stats := b.statsDef()
	return stats != nil && (stats.Rows.Known || stats.Size.Known)
}

// inspect looks at the source's file. That must succeed only where the program states no fields.
func (b *binding) inspect() *Stats {
	if b.inspector == nil {
		b.lacks("or an inspector that reads them from its file", `"fields"`)
		return nil
	}
	op := b.op
	fields, stats, err := b.inspector.Inspect(b.dir, op.File, op.Fields)
	var located diag.List
	switch missing, needed := errors.Is(err, fs.ErrNotExist), op.Fields == nil; {
	case err == nil && needed && len(fields) == 0:
		b.refuse(b.at("path"), "", "has no fields, and its file has no columns")
	case err == nil:
		if needed {
			op.Fields = fields
		}
		return stats
	case missing && needed:
		b.refuse(b.at("path"), `correct the path, or add "fields"`, "has no fields, and its file %q does not exist", op.File.Path)
	case missing:
	case errors.As(err, &located) && needed:
		b.report.Add(located...)
	case errors.As(err, &located):
		for _, m := range located {
			b.warn(m)
		}
	case needed:
		b.refuse(b.at("path"), "", "cannot get its fields from its file: %v", err)
	default:
		b.warn(b.at("path").Message("", "source %q cannot get statistics from its file: %v", op.ID, err))
	}
	return nil
}

package plan

import (
	"slices"

	"github.com/dagc/dagc/internal/document"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/syntax"
)

// Function is a user's own scalar function, which is planned and exported by name.
type Function = expr.UserFunction

// UserFunctions lists the functions of the user's own that the operator calls.
func (op *Operator) UserFunctions() []Function {
	var called []Function
	note := func(e *expr.Expr) bool {
		f, isOwn := e.UserFunction()
		if isOwn && !slices.Contains(called, f) {
			called = append(called, f)
		}
		return false
	}
	op.AnyExpression(func(e *expr.Expr) bool { return e.Find(note) != nil })
	return called
}

func functionCodec() document.Codec[Function] {
	return document.Keys(
		document.Field("returns", func(f *Function) *field.Type { return &f.Returns }, document.FieldType(), "The type of the result.").Needed(),
	).Codec()
}

func functionsCodec(entry document.Codec[Function]) document.Codec[[]Function] {
	return document.Mapping(func(f *Function) (*string, *Function) { return &f.Name, f }, entry)
}

// declarationsCodec is how a program or a catalog declares functions. A name that dagc has is refused, since
// rewrites add calls of their own, and in a plan's text the two could not be told apart.
func declarationsCodec() document.Codec[[]Function] {
	entry := functionCodec()
	read := entry.Read
	entry.Read = func(v document.Value, f *Function) {
		switch key := syntax.KeyOf(f.Name); {
		case !syntax.IsPlainName(f.Name):
			v.Key().Fail("use letters, digits and _, and no keyword", "%q cannot be the name of a function", f.Name)
		case expr.IsFunction(key) || expr.IsAggregate(key) || expr.IsWindowFunction(key):
			v.Key().Fail("give yours another name", "%s is a built-in function", key)
		}
		read(v, f)
	}
	return functionsCodec(entry)
}

// calledFunctionsKey declares, in a saved plan, the functions that one node calls.
func calledFunctionsKey() document.Key[Def] {
	return document.Field("functions", func(d *Def) *[]Function { return &d.calls }, functionsCodec(functionCodec()), "")
}

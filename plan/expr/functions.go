package expr

import (
	"fmt"
	"slices"

	"github.com/dagc/dagc/plan/field"
)

// Func names a function.
type Func uint8

// The functions. Those from Year to Epoch are what EXTRACT gives. DateTrunc, DateDiff and AddInterval
// first take a literal that names a unit, such as 'day'; AddInterval then takes a count and a time.
const (
	Coalesce Func = iota
	Greatest
	Least

	Abs
	Sign
	Round
	Trunc
	Floor
	Ceil
	Sqrt
	Power
	Exp
	Ln
	Log10
	Log2

	Length
	Lower
	Upper
	Trim
	LTrim
	RTrim
	Substring
	Left
	Right
	LPad
	RPad
	Replace
	Reverse
	SplitPart
	Strpos
	Contains
	StartsWith
	EndsWith
	ConcatAll

	Year
	Quarter
	Month
	Week
	Day
	DayOfWeek
	ISODayOfWeek
	DayOfYear
	Hour
	Minute
	Second
	Epoch
	LastDay
	DateTrunc
	DateDiff
	AddInterval
)

// function is all that is known of a function.
type function struct {
	names []string // the first is the one printed
	// params are the types that the arguments widen to. With anyType they widen to a common one.
	params []field.Type
	// result is anyType where it is the first argument's type, or the common one.
	result field.Type
	// optional parameters stand last. The last parameter of a variadic function repeats.
	optional  int
	variadic  bool
	takesUnit bool
	// seesNulls marks a function whose result need not be null where an argument is.
	seesNulls bool
	// fails marks one that some values make an error.
	fails bool
}

const (
	anyType = field.Null
	boolean = field.Bool
	integer = field.Long
	number  = field.Double
	instant = field.Timestamp
	text    = field.String
)

type (
	names  = []string
	params = []field.Type
)

var functions = [...]function{
	Coalesce: {names: names{"coalesce", "ifnull"}, params: params{anyType}, variadic: true, seesNulls: true},
	Greatest: {names: names{"greatest"}, params: params{anyType}, variadic: true, seesNulls: true},
	Least:    {names: names{"least"}, params: params{anyType}, variadic: true, seesNulls: true},

	Abs:   {names: names{"abs"}, params: params{number}},
	Sign:  {names: names{"sign"}, params: params{number}, result: field.Int},
	Round: {names: names{"round"}, params: params{number, integer}, optional: 1},
	Trunc: {names: names{"trunc"}, params: params{number}},
	Floor: {names: names{"floor"}, params: params{number}, result: number},
	Ceil:  {names: names{"ceil", "ceiling"}, params: params{number}, result: number},
	Sqrt:  {names: names{"sqrt"}, params: params{number}, result: number, fails: true},
	Power: {names: names{"power", "pow"}, params: params{number, number}, result: number},
	Exp:   {names: names{"exp"}, params: params{number}, result: number},
	Ln:    {names: names{"ln"}, params: params{number}, result: number, fails: true},
	Log10: {names: names{"log10", "log"}, params: params{number}, result: number, fails: true},
	Log2:  {names: names{"log2"}, params: params{number}, result: number, fails: true},

	Length:     {names: names{"length", "len", "char_length", "character_length"}, params: params{text}, result: integer},
	Lower:      {names: names{"lower", "lcase"}, params: params{text}, result: text},
	Upper:      {names: names{"upper", "ucase"}, params: params{text}, result: text},
	Trim:       {names: names{"trim"}, params: params{text, text}, optional: 1, result: text},
	LTrim:      {names: names{"ltrim"}, params: params{text, text}, optional: 1, result: text},
	RTrim:      {names: names{"rtrim"}, params: params{text, text}, optional: 1, result: text},
	Substring:  {names: names{"substring"}, params: params{text, integer, integer}, optional: 1, result: text},
	Left:       {names: names{"left"}, params: params{text, integer}, result: text},
	Right:      {names: names{"right"}, params: params{text, integer}, result: text},
	LPad:       {names: names{"lpad"}, params: params{text, integer, text}, result: text, fails: true},
	RPad:       {names: names{"rpad"}, params: params{text, integer, text}, result: text, fails: true},
	Replace:    {names: names{"replace"}, params: params{text, text, text}, result: text},
	Reverse:    {names: names{"reverse"}, params: params{text}, result: text},
	SplitPart:  {names: names{"split_part"}, params: params{text, text, integer}, result: text},
	Strpos:     {names: names{"strpos", "instr"}, params: params{text, text}, result: integer},
	Contains:   {names: names{"contains"}, params: params{text, text}, result: boolean},
	StartsWith: {names: names{"starts_with", "prefix"}, params: params{text, text}, result: boolean},
	EndsWith:   {names: names{"ends_with", "suffix"}, params: params{text, text}, result: boolean},
	ConcatAll:  {names: names{"concat"}, params: params{text}, variadic: true, seesNulls: true, result: text},

	Year:         {names: names{"year"}, params: params{instant}, result: integer},
	Quarter:      {names: names{"quarter"}, params: params{instant}, result: integer},
	Month:        {names: names{"month"}, params: params{instant}, result: integer},
	Week:         {names: names{"week", "weekofyear"}, params: params{instant}, result: integer},
	Day:          {names: names{"day", "dayofmonth"}, params: params{instant}, result: integer},
	DayOfWeek:    {names: names{"dow", "dayofweek"}, params: params{instant}, result: integer},
	ISODayOfWeek: {names: names{"isodow"}, params: params{instant}, result: integer},
	DayOfYear:    {names: names{"doy", "dayofyear"}, params: params{instant}, result: integer},
	Hour:         {names: names{"hour"}, params: params{instant}, result: integer},
	Minute:       {names: names{"minute"}, params: params{instant}, result: integer},
	Second:       {names: names{"second"}, params: params{instant}, result: integer},
	Epoch:        {names: names{"epoch"}, params: params{instant}, result: number},
	LastDay:      {names: names{"last_day"}, params: params{instant}, result: field.Date},
	DateTrunc:    {names: names{"date_trunc", "datetrunc"}, params: params{text, instant}, takesUnit: true, result: instant},
	DateDiff:     {names: names{"date_diff", "datediff"}, params: params{text, instant, instant}, takesUnit: true, result: integer},
	AddInterval:  {names: names{"+ INTERVAL"}, params: params{text, integer, instant}, takesUnit: true, result: instant, fails: true},
}

func (f Func) String() string { return functions[f].names[0] }

// Extracts reports whether the function is written EXTRACT(part FROM time).
func (f Func) Extracts() bool { return Year <= f && f <= Epoch }

func funcNamed(name string) (Func, bool) {
	for f := range functions {
		if slices.Contains(functions[f].names, name) {
			return Func(f), true
		}
	}
	return 0, false
}

func funcNames() []string {
	all := make([]string, AddInterval)
	for f := range AddInterval {
		all[f] = f.String()
	}
	return all
}

func (def *function) param(i int) field.Type { return def.params[min(i, len(def.params)-1)] }

func (def *function) arity() string {
	switch most := len(def.params); {
	case def.optional > 0:
		return fmt.Sprintf("%d or %d arguments", most-def.optional, most)
	case most == 1:
		return "1 argument"
	default:
		return fmt.Sprintf("%d arguments", most)
	}
}

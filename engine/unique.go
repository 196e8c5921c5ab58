package engine

import (
	"fmt"
	"strings"
	"sync"

	"github.com/dagc/dagc/engine/internal/keyed"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// uniqueCheck holds a node to one of the keys in its stats.unique, over all of its tasks.
type uniqueCheck struct {
	key     []field.Col
	mutex   sync.Mutex
	account account
	seen    keyed.Table
	// words holds the usual key, one integer, as a sparse set of bits.
	words map[int64]uint64
}

func uniqueChecks(j *job, n *node) (checks []*uniqueCheck) {
	if n.Stats == nil {
		return nil
	}
	for _, key := range n.Stats.Unique {
		checks = append(checks, &uniqueCheck{key: key, account: account{job: j, node: n}, words: map[int64]uint64{}})
	}
	return checks
}

func (u *uniqueCheck) add(fields field.Schema, batch *column.Batch) error {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	var row int
	if keys := batch.Pick(u.key); len(u.key) == 1 && keys.Columns[0].Type.Integer() {
		row = u.firstRepeatedInteger(keys)
	} else {
		row = firstRepeat(&u.seen, keys)
	}
	const wordMemory = 32
	u.account.set(u.seen.Memory() + int64(wordMemory*len(u.words)))
	if row < 0 {
		return nil
	}
	return fmt.Errorf("two rows have %s, though stats.unique promises that none do; correct the data or drop the promise",
		describeKey(fields, u.key, batch, row))
}

func (u *uniqueCheck) firstRepeatedInteger(keys *column.Batch) int {
	at, word := int64(0), u.words[0]
	defer func() { u.words[at] = word }()
	for row, n := range keys.Columns[0].Ints {
		if keys.Columns[0].IsNull(row) {
			if firstRepeat(&u.seen, keys.Slice(row, row+1)) >= 0 {
				return row
			}
			continue
		}
		if n>>6 != at {
			u.words[at] = word
			at, word = n>>6, u.words[n>>6]
		}
		if word>>(n&63)&1 != 0 {
			return row
		}
		word |= 1 << (n & 63)
	}
	return -1
}

// firstRepeat adds keys to a table, and returns the first row whose key it had seen, or -1.
func firstRepeat(seen *keyed.Table, keys *column.Batch) int {
	_, added := seen.Insert(keys)
	for row := range keys.Rows {
		if row == len(added) || int(added[row]) != row {
			return row
		}
	}
	return -1
}

// describeKey writes a row's key as: id = 7, name = 'a'.
func describeKey(fields field.Schema, key []field.Col, batch *column.Batch, row int) string {
	parts := make([]string, len(key))
	for i, col := range key {
		switch value := batch.Columns[col].Value(row); {
		case !value.Valid:
			parts[i] = fields[col].Name + " = NULL"
		case value.Type == field.String:
			parts[i] = fmt.Sprintf("%s = %.80s", fields[col].Name, expr.FormatValue(value))
		default:
			parts[i] = fields[col].Name + " = " + column.Format(value)
		}
	}
	return strings.Join(parts, ", ")
}

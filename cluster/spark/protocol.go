package spark

import (
	"iter"

	"google.golang.org/protobuf/encoding/protowire"
)

// This file has the few messages of Spark Connect's protocol that a job needs. The generated client would add 12 MB.

// message is an encoded protocol buffer, or the bytes of a string in one.
type message []byte

// The numbers of the fields that are read.
const (
	responseArrowBatch, batchRows, batchData                protowire.Number = 2, 1, 2
	responseProgress, progressStages                        protowire.Number = 18, 1
	stageTasks, stageFinished                               protowire.Number = 2, 3
	responseCheckpoint, checkpointRelation, relationID      protowire.Number = 19, 1, 1
	analysisVersion, versionText                            protowire.Number = 8, 1
	statusDetails, anyValue, infoMetadata, mapKey, mapValue protowire.Number = 3, 2, 3, 1, 2
	detailsErrors, errorMessage                             protowire.Number = 2, 2
)

// with adds a field that is a message or a string.
func (m message) with(field protowire.Number, value message) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), value)
}

// set adds a field that is true, or the first value of its enum.
func (m message) set(field protowire.Number) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), 1)
}

func of(field protowire.Number, value message) message { return message{}.with(field, value) }

// values yields the encoded values of a field. It stops where the message is damaged.
func (m message) values(field protowire.Number, wanted protowire.Type) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for rest := m; len(rest) > 0; {
			number, wireType, length := protowire.ConsumeField(rest)
			if length < 0 {
				return
			}
			_, _, tagLength := protowire.ConsumeTag(rest)
			if number == field && wireType == wanted && !yield(rest[tagLength:length]) {
				return
			}
			rest = rest[length:]
		}
	}
}

func (m message) children(field protowire.Number) iter.Seq[message] {
	return func(yield func(message) bool) {
		for value := range m.values(field, protowire.BytesType) {
			if child, _ := protowire.ConsumeBytes(value); !yield(child) {
				return
			}
		}
	}
}

// child returns nil where the field is missing.
func (m message) child(field protowire.Number) message {
	for child := range m.children(field) {
		return child
	}
	return nil
}

func (m message) number(field protowire.Number) (n uint64) {
	for value := range m.values(field, protowire.VarintType) {
		n, _ = protowire.ConsumeVarint(value)
	}
	return n
}

func sqlRelation(sql string) message {
	const relationSQL, query = 10, 1
	return of(relationSQL, of(query, message(sql)))
}

func queryPlan(sql string) message {
	const root = 1
	return of(root, sqlRelation(sql))
}

func command(kind protowire.Number, arguments message) message {
	const planCommand = 2
	return of(planCommand, of(kind, arguments))
}

func sqlCommand(sql string) message {
	const kind, input = 5, 6
	return command(kind, of(input, sqlRelation(sql)))
}

func checkpointCommand(sql string) message {
	const kind, relation, local, eager = 14, 1, 2, 3
	return command(kind, of(relation, sqlRelation(sql)).set(local).set(eager))
}

func viewCommand(name, checkpoint string) message {
	const kind, input, viewName, replace, cachedRemoteRelation = 3, 1, 2, 4, 37
	return command(kind, of(input, of(cachedRemoteRelation, of(relationID, message(checkpoint)))).with(viewName, message(name)).set(replace))
}

func removeCommand(checkpoint string) message {
	const kind, relation = 15, 1
	return command(kind, of(relation, of(relationID, message(checkpoint))))
}

package main

import (
	"errors"
	"strings"

	"github.com/dagc/dagc/plan"
)

// engineFlag is --engine.
type engineFlag struct {
	engine plan.Engine
	given  bool
}

func (f *engineFlag) Set(text string) error {
	f.engine, f.given = plan.Engines.Parse(text)
	if !f.given {
		return errors.New("it must be one of " + strings.Join(plan.Engines, ", "))
	}
	return nil
}

func (f *engineFlag) String() string {
	if !f.given {
		return ""
	}
	return f.engine.String()
}

func (*engineFlag) Type() string { return "engine" }

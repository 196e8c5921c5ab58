package timetable

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/dagc/dagc/schedule"
	"github.com/dagc/dagc/schedule/sim"
)

type document struct {
	Name    string      `json:"name"`
	Policy  string      `json:"policy"`
	Cluster clusterJSON `json:"cluster"`
	Stages  []stageJSON `json:"stages"`
	// Order and Phases are those of the chosen policy.
	Order     []string           `json:"order"`
	Phases    [][]string         `json:"phases"`
	Sections  []sectionJSON      `json:"sections"`
	Stored    []storedJSON       `json:"stored_for_waves,omitempty"`
	Misfits   []misfitJSON       `json:"misfits,omitempty"`
	Simulated map[string]runJSON `json:"simulated,omitempty"`
}

type clusterJSON struct {
	Workers int     `json:"workers"`
	Slots   int     `json:"slots"`
	Memory  float64 `json:"memory"`
}

type stageJSON struct {
	ID    string   `json:"id"`
	Nodes []string `json:"nodes"`
	Tasks int      `json:"tasks"`
	Reads []string `json:"reads"`
	Waves int      `json:"waves,omitempty"`
}

type storedJSON struct {
	From string `json:"from"`
	To   string `json:"to"`
}

type sectionJSON struct {
	Section int         `json:"section"`
	Policy  string      `json:"policy"`
	After   []int       `json:"after"`
	Phased  []phaseJSON `json:"phased"`
}

type phaseJSON struct {
	Phase  int      `json:"phase"`
	Stages []string `json:"stages"`
	After  int      `json:"after,omitempty"`
	Rule   string   `json:"rule,omitempty"`
	At     string   `json:"at,omitempty"`
}

type misfitJSON struct {
	Phase      int     `json:"phase"`
	Slots      int     `json:"slots,omitempty"`
	SlotMemory float64 `json:"slot_memory,omitempty"`
	Need       string  `json:"need"`
	Remedy     string  `json:"remedy"`
}

type runJSON struct {
	Makespan   float64    `json:"makespan"`
	PeakTasks  int        `json:"peak_tasks"`
	PeakMemory float64    `json:"peak_memory"`
	Spilled    float64    `json:"spilled"`
	Idle       float64    `json:"idle"`
	Timeline   []spanJSON `json:"timeline,omitempty"`
}

type spanJSON struct {
	Stage     string  `json:"stage"`
	Start     float64 `json:"start"`
	Working   float64 `json:"working"`
	Scheduled float64 `json:"scheduled"`
	End       float64 `json:"end"`
	Busy      float64 `json:"busy"`
	Splits    int     `json:"splits"`
	Calls     int     `json:"calls"`
}

// WriteJSON writes all that the text shows, as data.
func (t *Timetable) WriteJSON(w io.Writer) error {
	simulated, err := t.simulate()
	if err != nil {
		return err
	}
	feeders, offers := t.feeders(), each(t.offers(), stageIDs)
	cluster := t.options.Cluster
	doc := document{
		Name: t.Plan.Name, Policy: t.options.Policy.String(), Cluster: clusterJSON{cluster.Workers, cluster.Slots, cluster.Memory},
		Stages: each(t.Stages, func(s *schedule.Stage) stageJSON {
			stage := stageJSON{ID: s.ID, Nodes: each(s.Nodes, nodeID), Tasks: s.Tasks, Reads: feeders[s.Index]}
			if t.waves(s) > 1 {
				stage.Waves = t.waves(s)
			}
			return stage
		}),
		Stored: each(t.StoredForWaves, func(l schedule.Link) storedJSON { return storedJSON{l.From.ID, l.To.ID} }),
		Order:  slices.Concat(offers...), Phases: offers, Sections: each(t.Sections, t.sectionJSON),
		Misfits: each(t.Misfits, func(m sim.Misfit) misfitJSON {
			return misfitJSON{m.Phase.Index + 1, m.Slots, m.SlotMemory, m.Need(), m.Remedy()}
		}),
		Simulated: map[string]runJSON{},
	}
	for policy, result := range simulated {
		doc.Simulated[policy.String()] = t.runJSON(policy, result)
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(doc)
}

func (t *Timetable) sectionJSON(s *schedule.Section) sectionJSON {
	return sectionJSON{
		Section: s.Index + 1, Policy: t.options.PolicyFor(s).String(),
		After: each(s.Reads, func(read *schedule.Section) int { return read.Index + 1 }),
		Phased: each(s.Phases, func(p *schedule.Phase) phaseJSON {
			phase := phaseJSON{Phase: p.Index + 1, Stages: stageIDs(p.Stages)}
			if p.After != nil {
				phase.After, phase.Rule, phase.At = p.After.Index+1, p.Why.Rule.String(), p.Why.Node.ID
			}
			return phase
		}),
	}
}

func (t *Timetable) runJSON(policy schedule.Policy, r *sim.Result) runJSON {
	run := runJSON{Makespan: r.Makespan, PeakTasks: r.PeakTasks, PeakMemory: r.PeakMemory, Spilled: r.Spilled, Idle: r.Idle}
	if policy == t.options.Policy {
		run.Timeline = each(t.Stages, func(stage *schedule.Stage) spanJSON {
			s := r.Stages[stage.Index]
			return spanJSON{stage.ID, s.Start, s.Working, s.Scheduled, s.End, s.Busy, s.Splits, s.Calls}
		})
	}
	return run
}

package game

import (
	"infection/game/rules"
	"infection/world"
)

// Job is an entry in a player's work queue. It occupies one worker from StartedAt until EndsAt.
type Job struct {
	Type JobType           `cbor:"Task"`
	Pos  world.Pos         `cbor:"At" replay:",key"` // the job's target block, or the top left block of its building
	Item rules.EntityDefID `cbor:"Item"`             // the building's definition, for JobBuild
	// the building under construction; 0 until a JobBuild has started
	Entity EntityID `cbor:"Thing"`
	// the tick at which a worker started the job; 0 while it is queued
	StartedAt Ticks           `cbor:"Start"`
	EndsAt    Ticks           `cbor:"End"` // the tick at which the job completes; 0 while it is queued
	Paid      rules.Resources `cbor:"Paid"`
	IsRepair  bool            `cbor:"Repair"` // true if the job was queued automatically, to reconnect flesh to a core
}

// JobType classifies a Job. Its values are stored in checkpoints and replays.
type JobType string

// The job types.
const (
	JobDig    JobType = "dig"
	JobWall   JobType = "wall"
	JobGrow   JobType = "grow"
	JobHarden JobType = "harden"
	JobBuild  JobType = "build"
)

// HasStarted reports whether a worker has been assigned to j.
func (j Job) HasStarted() bool { return j.EndsAt != 0 }

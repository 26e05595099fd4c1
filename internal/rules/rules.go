// Package rules lists the game systems. It is the only Go code that names them all.
package rules

import (
	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/engine"
	"github.com/waystone-games/waystone/internal/rules/overworld"
	"github.com/waystone-games/waystone/internal/rules/realm"
)

// Version is recorded with every action. Raise it with any change that gives a recorded action
// a different result, so that replay knows which part of a journal it can vouch for.
const Version = 1

// Systems returns every game system.
func Systems() []engine.System { return []engine.System{realm.System, overworld.System} }

// Compile builds the games of every system that a pack uses.
func Compile(pack *contentv1.Pack) *engine.Content { return engine.Compile(pack, Systems()) }

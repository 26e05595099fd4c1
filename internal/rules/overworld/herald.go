package overworld

import (
	"cmp"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

var proclamations = map[pb.HeraldKind]string{
	pb.HeraldKind_HERALD_KIND_JOIN:         "{actor} has come to these lands.",
	pb.HeraldKind_HERALD_KIND_BESTOW:       "Fortune smiles on {actor}: {detail}",
	pb.HeraldKind_HERALD_KIND_RARE_KILL:    "{actor} has brought down {detail}, which few have even seen.",
	pb.HeraldKind_HERALD_KIND_GAMBLE:       "{actor} took {amount} gold off the house at dice.",
	pb.HeraldKind_HERALD_KIND_LEVEL_UP:     "{actor} has reached level {amount}.",
	pb.HeraldKind_HERALD_KIND_DEFEAT:       "{actor} fell to {detail}, and was carried home.",
	pb.HeraldKind_HERALD_KIND_WYRM_WIN:     "{actor} has slain {detail} at level {amount}, and begins again as a legend.",
	pb.HeraldKind_HERALD_KIND_WYRM_LOSE:    "{actor} went down to face {detail}, and was carried back up.",
	pb.HeraldKind_HERALD_KIND_WYRM_FLEE:    "{actor} faced {detail}, and got away alive.",
	pb.HeraldKind_HERALD_KIND_AMBUSH:       "{actor} fell on {other} in the night, and made off with {amount} gold.",
	pb.HeraldKind_HERALD_KIND_AMBUSH_SHAME: "{actor} crept up on {other}, and was beaten by a sleeper.",
	pb.HeraldKind_HERALD_KIND_AMBUSH_FLEE:  "{actor} crept up on {other}, and slunk off with nothing.",
	pb.HeraldKind_HERALD_KIND_AMBUSHED:     "{actor} fell on you as you slept, and took {amount} gold.",
	pb.HeraldKind_HERALD_KIND_POST:         "{actor} writes: {detail}",
}

// Proclaim returns the line that the Herald has for an entry.
func Proclaim(e *pb.HeraldEntry) string {
	return strings.NewReplacer(
		"{actor}", cmp.Or(e.GetActor(), "A stranger"), "{other}", cmp.Or(e.GetOther(), "a stranger"), "{amount}", itoa(e.GetAmount()), "{detail}", e.GetDetail(),
	).Replace(proclamations[e.GetKind()])
}

package realm

import (
	"slices"

	statev1 "github.com/waystone-games/waystone/gen/waystone/state/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

func (h hero) grantBuff(b *buff) {
	until := max(h.now+1000*int64(b.GetDurationSeconds()), timeOf(h.GetBuffs(), b.GetId()))
	setTime(&h.Buffs, b.GetId(), until)
	h.capHP()
	h.turn.Emit(&pb.Event{Kind: &pb.Event_BuffChanged{BuffChanged: &pb.BuffChanged{BuffId: b.GetId(), ExpireTime: timestamp(until)}}})
}

// expireBuffs ends those whose time has come. A fight holds them all, so that it goes as its
// danger rating said however long the player thinks.
func (h hero) expireBuffs() {
	if h.GetFight() != nil {
		return
	}
	h.Buffs = slices.DeleteFunc(h.GetBuffs(), func(held *statev1.Deadline) bool {
		if held.GetAt() > h.now {
			return false
		}
		h.turn.Emit(&pb.Event{Kind: &pb.Event_BuffChanged{BuffChanged: &pb.BuffChanged{BuffId: held.GetId()}}})
		return true
	})
	h.capHP()
}

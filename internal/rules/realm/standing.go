package realm

import (
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/ratio"
	"github.com/waystone-games/waystone/internal/rules/tally"
)

// shifted returns a count after a change, kept between zero and the ceiling.
func shifted(count int32, change int64) int32 {
	return int32(min(max(int64(count)+change, 0), ratio.Ceiling))
}

// addCoin is the only way in which coin changes hands.
func (h hero) addCoin(change int64, cause pb.Cause) {
	before := h.GetCoin()
	if h.Coin = shifted(before, change); h.GetCoin() != before {
		h.turn.Emit(&pb.Event{Kind: &pb.Event_CoinChanged{CoinChanged: &pb.CoinChanged{
			Change: h.GetCoin() - before, Balance: h.GetCoin(), Cause: cause, SourceId: h.origin,
		}}})
	}
}

// reputationFor applies the realm's multiplier to a gain. A loss is as it was written.
func (g *game) reputationFor(authored int32) int32 {
	if authored <= 0 {
		return authored
	}
	return ratio.Scale(int64(authored), 1, g.settings.reputation)
}

func (h hero) addReputation(region *contentv1.Region, change int64) {
	before := tally.Count(h.GetReputation(), region.GetId())
	if after := shifted(before, change); after != before && region != nil {
		tally.Set(&h.Reputation, region.GetId(), after)
		h.turn.Emit(&pb.Event{Kind: &pb.Event_ReputationChanged{ReputationChanged: &pb.ReputationChanged{
			RegionId: region.GetId(), Change: after - before, Points: after, RankId: ladder(region.GetRanks()).earned(before, after),
		}}})
	}
}

func (h hero) addRenown(change int64) {
	before := h.GetRenown()
	if h.Renown = shifted(before, change); h.GetRenown() != before {
		h.turn.Emit(&pb.Event{Kind: &pb.Event_RenownChanged{RenownChanged: &pb.RenownChanged{
			Change: h.GetRenown() - before, Points: h.GetRenown(), RankId: ladder(h.settings.GetRenownRanks()).earned(before, h.GetRenown()),
		}}})
	}
}

// A ladder is ranks, from the lowest threshold to the highest.
type ladder []*contentv1.Rank

// at returns the rank that so many points hold, and the one after it. Either may be nil.
func (l ladder) at(points int32) (held, next *contentv1.Rank) {
	for _, rank := range l {
		if rank.GetThreshold() > points {
			return held, rank
		}
		held = rank
	}
	return held, nil
}

// earned returns the id of the rank that a rise in points has reached, if it is a new one.
func (l ladder) earned(before, after int32) string {
	if held, _ := l.at(after); held.GetThreshold() > before {
		return held.GetId()
	}
	return ""
}

// ladderOf returns the ranks that a condition chooses from, and its choice. It gives no id for a
// condition that is not about rank.
func (g *game) ladderOf(c *contentv1.Condition) (ranks ladder, id string) {
	if wanted := c.GetReputation(); wanted != nil {
		return g.regions[wanted.GetRegion()].GetRanks(), wanted.GetRank()
	}
	return g.settings.GetRenownRanks(), c.GetRenown()
}

// rankOf returns the rank that a condition asks for, or nil.
func (g *game) rankOf(c *contentv1.Condition) *contentv1.Rank {
	ranks, id := g.ladderOf(c)
	if i := slices.IndexFunc(ranks, func(r *contentv1.Rank) bool { return r.GetId() == id }); i >= 0 {
		return ranks[i]
	}
	return nil
}

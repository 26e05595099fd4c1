package play

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// A visit is what the address of an NPC's screen holds, and each of its forms hands on.
type visit struct {
	npcID string
	// after is the character's version when the hero walked up. The transcript is what has happened
	// since, so it outlasts the dialogue and even the NPC. At 0 there is none, and at -1 it has all.
	after int64
	// counter is the id of the one that is open.
	counter string
}

func visitOf(npcID string, values url.Values) visit {
	after, _ := strconv.ParseInt(values.Get("after"), 10, 64) // Anything else is as good as none.
	return visit{npcID: npcID, after: after, counter: valid(values.Get("counter"))}
}

func (v visit) screen() screen {
	query := url.Values{"after": {strconv.FormatInt(v.after, 10)}}
	if v.counter != "" {
		query.Set("counter", v.counter)
	}
	return screen("/npc/" + url.PathEscape(v.npcID) + "?" + query.Encode())
}

// A counter is one of the kinds of business that take turns in the side panel.
type counter struct{ id, name, key string }

var (
	questCounter    = counter{"quests", "Quests", "Q"}
	buyCounter      = counter{"buy", "Buy", "B"}
	sellCounter     = counter{"sell", "Sell", "S"}
	exchangeCounter = counter{"exchange", "Trade", "X"}
)

func countersOf(npc *pb.Npc) (counters []counter) {
	if len(npc.GetQuests()) > 0 {
		counters = append(counters, questCounter)
	}
	if npc.GetShop() != nil {
		counters = append(counters, buyCounter, sellCounter)
	}
	if npc.GetExchange() != nil {
		counters = append(counters, exchangeCounter)
	}
	return counters
}

// A meeting is the screen of an NPC.
type meeting struct {
	inventory
	visit
	// npc is nil if they have left since the visit began.
	npc        *pb.Npc
	log        *pb.QuestLog
	transcript []*pb.Event
}

func (c *client) showMeeting(w http.ResponseWriter, r *http.Request) error {
	m := meeting{visit: visitOf(valid(r.PathValue("npc")), r.URL.Query())}
	held, err := c.site.Character.GetInventory(r.Context(), &pb.GetInventoryRequest{CharacterId: characterID(r)})
	if err != nil {
		return err
	}
	character := held.GetCharacter()
	met, err := c.site.Npc.GetNpc(r.Context(), &pb.GetNpcRequest{CharacterId: characterID(r), NpcId: m.npcID})
	if err != nil && !playersDoing(web.RefusalOf(err)) {
		return err
	}
	gone := web.ReasonOf(err) == pb.Reason_REASON_NPC_NOT_FOUND
	if m.after != 0 {
		events, err := c.history(r.Context(), character, chronicleEvents)
		if err != nil {
			return err
		}
		events = events[max(lastIndex(events, arrives), lastIndex(events, endsFight))+1:]
		m.transcript = slices.DeleteFunc(events, func(e *pb.Event) bool { return e.GetVersion() <= m.after })
	}
	hadLastWords := gone && slices.ContainsFunc(m.transcript, func(e *pb.Event) bool { return e.GetSaid().GetSpeakerId() == m.npcID })
	if m.npc = met.GetNpc(); m.npc == nil && !hadLastWords {
		web.Redirect(w, r, worldScreen.of(characterID(r)))
		return nil
	}
	quests, err := c.questLog(r)
	if err != nil {
		return err
	}
	v, err := c.viewOf(w, r, character)
	if err != nil {
		return err
	}
	m.inventory, m.log = inventory{view: v, held: held.GetInventory()}, quests.GetQuestLog()
	if counters := countersOf(m.npc); len(counters) > 0 && !slices.ContainsFunc(counters, func(c counter) bool { return c.id == m.counter }) {
		m.counter = counters[0].id
	}
	c.site.Render(w, r, http.StatusOK, meetingPage(m))
	return nil
}

// conversation is nil unless the open dialogue is with this NPC.
func (m meeting) conversation() *pb.Conversation {
	if open := m.hero.GetConversation(); open.GetNpc().GetId() == m.npcID {
		return open
	}
	return nil
}

// A remark is a line of a transcript.
type remark struct {
	line
	// speaker is empty for what is not speech, and where the same voice goes on.
	speaker string
	// fresh means that it came of the hero's latest deed.
	fresh bool
}

// The tones of speech in a transcript.
const (
	heard   tone = "heard"
	replied tone = "replied"
)

// remarks returns the transcript in words. If that holds no speech, it starts with what the NPC
// would be saying.
func (m meeting) remarks() []remark {
	var remarks []remark
	var voice string
	speak := func(speaker string, l line, fresh bool) {
		r := remark{line: l, fresh: fresh}
		if speaker != voice {
			r.speaker = speaker
		}
		voice, remarks = speaker, append(remarks, r)
	}
	if !slices.ContainsFunc(m.transcript, speaks) {
		for _, said := range m.conversation().GetLines() {
			speak(said.GetSpeaker().GetName(), line{said.GetText(), heard}, true)
		}
		if greeting := m.npc.GetGreeting(); greeting != "" && len(remarks) == 0 {
			speak(m.npc.GetNpc().GetName(), line{greeting, heard}, true)
		}
	}
	for _, e := range m.transcript {
		fresh := e.GetVersion() == m.transcript[len(m.transcript)-1].GetVersion()
		switch told := m.tell(e); {
		case e.GetSaid().GetSpeakerId() != "":
			speak(m.npcs.get(e.GetSaid().GetSpeakerId()).name, line{e.GetSaid().GetText(), heard}, fresh)
		case e.GetAnswered() != nil:
			speak(m.character.GetName(), line{e.GetAnswered().GetText(), replied}, fresh)
		case told.text != "":
			speak("", told, fresh)
		}
	}
	return remarks
}

// services says in a few words what an NPC can do for the hero.
func services(npc *pb.Npc) (names []string) {
	if npc.GetShop() != nil {
		names = append(names, "Shop")
	}
	if npc.GetExchange() != nil {
		names = append(names, "Trade")
	}
	if npc.GetHealer() != nil {
		names = append(names, "Healer")
	}
	return names
}

func hasQuestAt(npc *pb.Npc, stage pb.QuestStage) bool {
	return slices.ContainsFunc(npc.GetQuests(), func(q *pb.Quest) bool { return q.GetStage() == stage })
}

// obstacle says why an offer cannot be bought, or nothing if it can.
func (m meeting) obstacle(offer *pb.ShopOffer) string {
	switch reason := offer.GetRefusal(); {
	case reason == pb.Reason_REASON_UNSPECIFIED:
		return ""
	case offer.GetLockedLine() != "":
		return offer.GetLockedLine()
	case offer.GetNeededRank() != nil:
		return "Needs the rank of " + offer.GetNeededRank().GetName() + "."
	case reason == pb.Reason_REASON_SOLD_OUT:
		return "Sold out."
	case reason == pb.Reason_REASON_NOT_ENOUGH_COIN:
		return "Not enough " + m.coinName + "."
	case reason == pb.Reason_REASON_ITEM_NOT_FOUND:
		return "You lack the materials."
	default:
		return explanations[reason]
	}
}

// pay lists what one lot of an exchange gives.
func (m meeting) pay(lot *pb.ExchangeLot) (facts []string) {
	for _, s := range []stat{{m.coinName, lot.GetCoin()}, {"reputation", lot.GetReputation()}, {"renown", lot.GetRenown()}} {
		if s.value != 0 {
			facts = append(facts, s.signed())
		}
	}
	return facts
}

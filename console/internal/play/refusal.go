package play

import (
	"net/http"
	"strings"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/words"
)

// explanations words the refusals that a player can meet. The API's messages speak in ids.
var explanations = map[pb.Reason]string{
	pb.Reason_REASON_SWITCHED_OFF:        "That is switched off for now.",
	pb.Reason_REASON_REQUEST_ID_REUSED:   "You had already acted from that page, so nothing more was done.",
	pb.Reason_REASON_PACK_NOT_FOUND:      "That world is no longer on this server.",
	pb.Reason_REASON_NAME_TAKEN:          "Someone in this world already has that name. Try another.",
	pb.Reason_REASON_TOO_MANY_CHARACTERS: "You have as many characters as you may. Delete one to make another.",
	pb.Reason_REASON_TRAVELING:           "You are on the road. Wait until you arrive.",
	pb.Reason_REASON_IN_FIGHT:            "Finish the fight first.",
	pb.Reason_REASON_ROUTE_NOT_FOUND:     "That road does not start here.",
	pb.Reason_REASON_NOTHING_TO_HUNT:     "There is nothing to hunt here.",
	pb.Reason_REASON_HUNT_COOLDOWN:       "It is too soon to hunt again.",
	pb.Reason_REASON_OFFER_NOT_FOUND:     "That trail has gone cold. Hunt again.",
	pb.Reason_REASON_NOT_IN_FIGHT:        "That fight is already over.",
	pb.Reason_REASON_WRONG_ROUND:         "That round was already played, so your move was not made. This is the fight as it stands.",
	pb.Reason_REASON_INVALID_TARGET:      "That foe has fallen. Choose another.",
	pb.Reason_REASON_ABILITY_NOT_FOUND:   "You do not have that ability.",
	pb.Reason_REASON_ABILITY_COOLDOWN:    "That ability is not ready yet.",
	pb.Reason_REASON_CANNOT_FLEE:         "There is no running from this fight.",
	pb.Reason_REASON_ITEM_NOT_FOUND:      "You do not have that, or not that many.",
	pb.Reason_REASON_NOT_EQUIPMENT:       "That cannot be worn.",
	pb.Reason_REASON_NOT_USABLE:          "That would do nothing now.",
	pb.Reason_REASON_NO_ROOM:             "You have no room for that.",
	pb.Reason_REASON_NO_LOOT_WAITING:     "No loot is waiting here.",
	pb.Reason_REASON_ROUTE_SHUT:          "That way is shut.",
	pb.Reason_REASON_NPC_NOT_FOUND:       "They are not here.",
	pb.Reason_REASON_NOT_OFFERED:         "They do not deal in that.",
	pb.Reason_REASON_NOT_IN_DIALOGUE:     "That conversation is already over.",
	pb.Reason_REASON_CHOICE_NOT_FOUND:    "The conversation has moved on.",
	pb.Reason_REASON_CHOICE_SPENT:        "You have said that once already.",
	pb.Reason_REASON_NOT_ENOUGH_COIN:     "You cannot afford that.",
	pb.Reason_REASON_OFFER_LOCKED:        "That is not sold to you yet.",
	pb.Reason_REASON_SOLD_OUT:            "There are no more of those for you.",
	pb.Reason_REASON_NOT_HURT:            "You are not hurt.",
	pb.Reason_REASON_QUEST_NOT_OFFERED:   "That quest is not on offer.",
	pb.Reason_REASON_QUEST_NOT_ACTIVE:    "You are not on that quest.",
	pb.Reason_REASON_QUEST_NOT_READY:     "That quest is not finished yet.",
	pb.Reason_REASON_CANNOT_GIVE_UP:      "That matters too much to give up.",
	pb.Reason_REASON_PURSE_FULL:          "Your purse can hold no more.",
	pb.Reason_REASON_INDOORS:             "Step outside first.",
	pb.Reason_REASON_NOT_ON_MENU:         "You cannot do that here.",
	pb.Reason_REASON_NO_TURNS:            "You have no turns left. Rest at an inn, or come back tomorrow.",
	pb.Reason_REASON_FULL_HEALTH:         "You are not hurt.",
	pb.Reason_REASON_ALREADY_AMBUSHED:    "You have tried that hero once today.",
	pb.Reason_REASON_NO_RUN:              "That run is already over.",
	pb.Reason_REASON_RUN_UNDER_WAY:       "You have a run under way. Finish or abandon it first.",
	pb.Reason_REASON_WRONG_MODE:          "The run has moved on. This is how it stands.",
	pb.Reason_REASON_ROOM_NOT_REACHABLE:  "No path leads there from where you stand.",
	pb.Reason_REASON_CARD_NOT_FOUND:      "That card is no longer there.",
	pb.Reason_REASON_CARD_UNPLAYABLE:     "That card cannot be played.",
	pb.Reason_REASON_NOT_ENOUGH_ENERGY:   "You have too little energy for that card.",
	pb.Reason_REASON_NOT_ON_OFFER:        "That is no longer on offer.",
	pb.Reason_REASON_OPTION_BARRED:       "You lack the gold or the health for that.",
	pb.Reason_REASON_NO_CARD_QUALIFIES:   "No card in your deck will do for that.",
	pb.Reason_REASON_RELIC_NOT_FOUND:     "That relic is not to be had.",
	pb.Reason_REASON_RELIC_OWNED:         "You have that relic already.",
	pb.Reason_REASON_DECK_FULL:           "Your deck can hold no more.",
	pb.Reason_REASON_CANCELLED_BY_TAP:    "A rule of this world forbids that.",
	pb.Reason_REASON_IN_HOSTED_PLAY:      "Finish or abandon what you began first.",
	pb.Reason_REASON_NOT_HOSTED_HERE:     "That is not open to you here.",
	pb.Reason_REASON_PARCEL_NOT_FOUND:    "That parcel is no longer waiting.",
	pb.Reason_REASON_NOT_ENOUGH_GOLD:     "You have too little gold.",
	pb.Reason_REASON_NO_STORY:            "That story is already over.",
	pb.Reason_REASON_WRONG_STORY_MODE:    "The story has moved on. This is how it stands.",
	pb.Reason_REASON_HOTSPOT_NOT_FOUND:   "That is no longer there.",
	pb.Reason_REASON_SLOT_EMPTY:          "Nobody is there to talk to.",
	pb.Reason_REASON_NO_REMARK:           "Nobody has anything to add.",
	pb.Reason_REASON_RUNAWAY_SCRIPT:      "The story has a fault there, so nothing was done. Try something else.",
	pb.Reason_REASON_PREVIEW_ONLY:        "That is only for authors, in a preview.",
}

func explain(refusal web.Refusal) string {
	if line, ok := explanations[refusal.Reason]; ok {
		return line
	}
	switch {
	case refusal.Reason == pb.Reason_REASON_RATE_LIMITED:
		return explainWait(refusal)
	case refusal.Reason == pb.Reason_REASON_BANNED:
		return explainBan(refusal)
	case faults(refusal, "name"):
		return "Choose a name of 1 to 24 ordinary characters."
	case faults(refusal, "seed"):
		return "A seed is a whole number from 0 to 9007199254740991."
	case faults(refusal, "text"):
		return "Write 1 to 120 ordinary characters, with no emoji."
	case faults(refusal, "quantity"), faults(refusal, "amount"), faults(refusal, "lots"):
		return "Give the quantity as a whole number."
	}
	return words.Capital(strings.TrimSuffix(refusal.Message, ".")) + "."
}

// playersDoing reports whether a refusal is one to explain on the screen, where the player can
// choose again.
func playersDoing(refusal web.Refusal) bool {
	return refusal.Reason != pb.Reason_REASON_UNSPECIFIED && refusal.Reason != pb.Reason_REASON_NOT_SIGNED_IN &&
		refusal.Status < http.StatusInternalServerError && !noSuchCharacter(refusal)
}

func noSuchCharacter(refusal web.Refusal) bool {
	return refusal.Reason == pb.Reason_REASON_CHARACTER_NOT_FOUND || faults(refusal, "character_id")
}

func faults(refusal web.Refusal, field string) bool {
	_, violated := refusal.Violations[field]
	return violated || refusal.Metadata["field"] == field
}

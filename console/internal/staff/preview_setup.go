package staff

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

// The bands of the pane's numbers.
const (
	maxPreviewSeed  = 1<<53 - 1
	maxPreviewLevel = 1000
	maxPreviewMoney = 1_000_000_000
)

// A mistypedError is a sentence about a field of the pane.
type mistypedError string

func (e mistypedError) Error() string { return string(e) }

// postedSetup reads the pane's form. Each "hold" is a holding, "drop" is the place of one to take
// out, and "pick" is one to put in.
func postedSetup(r *http.Request) (_ *pb.PreviewSetup, err error) {
	text := func(name string) string { return strings.ToValidUTF8(strings.TrimSpace(r.PostFormValue(name)), "") }
	number := func(name string, most int64) int64 {
		n, bad := strconv.ParseInt(text(name), 10, 64)
		if text(name) != "" && (bad != nil || n < 0 || n > most) {
			err = mistypedError(fmt.Sprintf("The %s is a whole number from 0 to %d.", name, most))
		}
		return n
	}
	hero := &pb.PreviewHero{Level: int32(number("level", maxPreviewLevel))}
	if text("money") != "" {
		hero.Money = new(int32(number("money", maxPreviewMoney)))
	}
	held := slices.Clone(r.PostForm["hold"])
	if i, bad := strconv.Atoi(text("drop")); bad == nil && i >= 0 && i < len(held) {
		held = slices.Delete(held, i, i+1)
	}
	if text("do") == "add" && text("pick") != "" {
		held = append(held, text("pick"))
	}
	for _, value := range held {
		collection, id, _ := strings.Cut(strings.ToValidUTF8(value, ""), " ")
		hero.Holdings = append(hero.Holdings, &pb.Holding{Collection: collection, Id: id})
	}
	setup := &pb.PreviewSetup{Collection: text("collection"), Key: text("key"), Seed: number("seed", maxPreviewSeed), Hero: hero}
	return setup, err
}

func holdingValue(collection, id string) string { return collection + " " + id }

// holdingName is empty for one that the game in the preview has no use for.
func holdingName(p *pb.Preview, held *pb.Holding) string {
	for _, choices := range p.GetOpening().GetChoices() {
		if choices.GetCollection() != held.GetCollection() {
			continue
		}
		if i := slices.IndexFunc(choices.GetDocuments(), func(d *pb.Named) bool { return d.GetId() == held.GetId() }); i >= 0 {
			return choices.GetDocuments()[i].GetName()
		}
		return held.GetId()
	}
	return ""
}

func moneyText(hero *pb.PreviewHero) string {
	if hero == nil || hero.Money == nil {
		return ""
	}
	return strconv.Itoa(int(hero.GetMoney()))
}

package scene

import (
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	"github.com/waystone-games/waystone/internal/rules/script"
)

func (p *player) runner() script.Runner {
	return script.Runner{Story: p.GetStory(), Host: p, Asked: &p.asked}
}

func (p *player) holds(c *contentv1.Condition) bool { return c == nil || p.runner().Holds(c) }

func (p *player) Test(c *contentv1.Condition) bool {
	switch kind := c.GetKind().(type) {
	case *contentv1.Condition_HasItem:
		return p.has(kind.HasItem.GetItem())
	case *contentv1.Condition_InScene:
		return p.GetScene() == kind.InScene
	case *contentv1.Condition_Companion:
		return slices.Contains(p.GetSlots(), kind.Companion)
	case *contentv1.Condition_Var:
		v, i := p.variable(kind.Var.GetName())
		if i >= len(p.Vars) {
			return false // The playthrough has ended, on another release.
		}
		if words := v.GetWords(); len(words) > 0 {
			return int(p.Vars[i].GetCount()) == slices.Index(words, kind.Var.GetIs())
		}
		return script.Compare(kind.Var, p.Vars[i].GetCount())
	}
	return false
}

func (p *player) Apply(e *contentv1.Effect) {
	switch kind := e.GetKind().(type) {
	case *contentv1.Effect_Give:
		if id := kind.Give.GetItem(); !p.has(id) {
			p.Inventory = append(p.Inventory, id)
			p.showItem(id, true)
		}
	case *contentv1.Effect_TakeAway:
		if i := slices.Index(p.GetInventory(), kind.TakeAway.GetItem()); i >= 0 {
			p.Inventory = slices.Delete(p.Inventory, i, i+1)
			p.showItem(kind.TakeAway.GetItem(), false)
		}
	case *contentv1.Effect_SetVar:
		v, i := p.variable(kind.SetVar.GetName())
		if p.Vars[i].Count = kind.SetVar.GetTo(); len(v.GetWords()) > 0 {
			p.Vars[i].Count = int32(slices.Index(v.GetWords(), kind.SetVar.GetWord()))
		}
	case *contentv1.Effect_AddVar:
		v, i := p.variable(kind.AddVar.GetName())
		p.Vars[i].Count = max(v.GetMin(), min(p.Vars[i].GetCount()+kind.AddVar.GetAmount(), v.GetMax()))
	case *contentv1.Effect_Equip:
		p.equip(kind.Equip.GetCompanion(), int(kind.Equip.GetSlot())-1)
	case *contentv1.Effect_GoTo:
		p.goTo(kind.GoTo)
	case *contentv1.Effect_Back:
		if p.GetPreviousScene() != "" {
			p.goTo(p.GetPreviousScene())
		}
	case *contentv1.Effect_End:
		p.end(e)
	case *contentv1.Effect_RunScript:
		p.pushScript(kind.RunScript)
	case *contentv1.Effect_RunDialog:
		p.open(kind.RunDialog)
	case *contentv1.Effect_Parallel:
		p.steps += stepsWithin(e)
		p.showTogether(kind.Parallel.GetSteps())
	default:
		p.present(e)
	}
}

func stepsWithin(parallel *contentv1.Effect) (n int) {
	for _, e := range parallel.GetParallel().GetSteps() {
		n += 1 + stepsWithin(e)
	}
	return n
}

// equip moves a companion that is in another slot.
func (p *player) equip(companionID string, slot int) {
	if i := slices.Index(p.GetSlots(), companionID); i >= 0 {
		p.Slots[i] = ""
	}
	p.Slots[slot] = companionID
}

// forShow reports whether an effect changes nothing that a condition can ask about.
func forShow(e *contentv1.Effect) bool {
	switch e.GetKind().(type) {
	case *contentv1.Effect_Say, *contentv1.Effect_Offer, *contentv1.Effect_Walk, *contentv1.Effect_Wait, *contentv1.Effect_PlaySound, *contentv1.Effect_PlayMusic,
		*contentv1.Effect_StopMusic, *contentv1.Effect_UseTheme, *contentv1.Effect_Note, *contentv1.Effect_Parallel:
		return true
	}
	return false
}

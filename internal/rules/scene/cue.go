package scene

import (
	"cmp"
	"slices"

	contentv1 "github.com/waystone-games/waystone/gen/waystone/content/v1"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
)

const (
	loggedLines = 32
	maxRemarks  = 16
)

// show adds a cue to the action's. Like everything here, it does nothing for the solver.
func (p *player) show(cue *pb.Cue) {
	if p.turn != nil {
		p.Cues = append(p.Cues, cue)
	}
}

func (p *player) Say(line *contentv1.Line) {
	if p.turn == nil {
		return
	}
	line = p.attributed(line)
	spoken := p.spoken(line)
	if spoken.GetChannel() == pb.Channel_CHANNEL_COMPANION {
		p.CompanionLog = append(p.CompanionLog[max(0, len(p.CompanionLog)+1-loggedLines):], line)
	}
	p.show(&pb.Cue{Kind: &pb.Cue_Say{Say: spoken}})
}

// attributed gives a line that names nobody to the companion who is being asked, or else to the player.
func (p *player) attributed(line *contentv1.Line) *contentv1.Line {
	return &contentv1.Line{Text: line.GetText(), Speaker: cmp.Or(line.GetSpeaker(), p.companions[p.GetConfidant()].GetCharacter(), p.settings.GetPlayer())}
}

func (p *player) spoken(line *contentv1.Line) *pb.SpokenLine {
	who := p.characters[line.GetSpeaker()]
	view := &pb.SpokenLine{
		SpeakerId: who.GetId(), SpeakerName: p.turn.Say(who.GetLabel()), Text: p.turn.Say(line.GetText()), Color: who.GetColor(), Channel: pb.Channel_CHANNEL_WORLD,
	}
	if who.GetVoice() == contentv1.Voice_VOICE_LOG {
		view.Channel = pb.Channel_CHANNEL_COMPANION
	}
	return view
}

func (p *player) Answer(choice *contentv1.Choice) {
	if p.turn != nil {
		p.turn.Emit(&pb.Event{Kind: &pb.Event_Answered{Answered: &pb.Answered{ChoiceId: choice.GetId(), Text: p.turn.Say(choice.GetText())}}})
	}
}

func (p *player) Lack(needed *contentv1.ItemAmount) {
	if p.turn != nil {
		p.sayAbout(lacking, p.items[needed.GetItem()].label, nil)
	}
}

func (p *player) showItem(id string, held bool) {
	if p.turn == nil {
		return
	}
	if view := p.itemView(id); held {
		p.show(&pb.Cue{Kind: &pb.Cue_Gain{Gain: view}})
	} else {
		p.show(&pb.Cue{Kind: &pb.Cue_Lose{Lose: view}})
	}
	p.turn.Emit(&pb.Event{Kind: &pb.Event_SceneItemChanged{SceneItemChanged: &pb.SceneItemChanged{ItemId: id, Held: held}}})
}

func (p *player) showScene() {
	if p.turn == nil {
		return
	}
	p.show(&pb.Cue{Kind: &pb.Cue_Scene{Scene: p.set()}})
	p.turn.Emit(&pb.Event{Kind: &pb.Event_SceneEntered{SceneEntered: &pb.SceneEntered{SceneId: p.GetScene()}}})
	if music := p.here().GetMusic(); music != "" {
		p.playMusic(music)
	}
}

func (p *player) playMusic(id string) {
	if id != p.GetMusic() {
		p.Music = id
		p.show(&pb.Cue{Kind: &pb.Cue_Music{Music: p.sounds[id].GetPath()}})
	}
}

func (p *player) showTogether(steps []*contentv1.Effect) {
	if p.turn == nil {
		return
	}
	before := p.GetCues()
	p.Cues = nil
	p.runner().Run(steps)
	p.Cues = append(before, &pb.Cue{Kind: &pb.Cue_Parallel{Parallel: &pb.Cues{Cues: p.GetCues()}}}) //nolint:gocritic // It puts the earlier ones back.
}

// present makes an effect that is for show, other than a line.
func (p *player) present(e *contentv1.Effect) {
	if p.turn == nil {
		return
	}
	switch kind := e.GetKind().(type) {
	case *contentv1.Effect_Offer:
		p.Remarks = append(p.Remarks[max(0, len(p.Remarks)+1-maxRemarks):], kind.Offer)
	case *contentv1.Effect_Walk:
		walker := &contentv1.Actor{Character: cmp.Or(kind.Walk.GetCharacter(), p.settings.GetPlayer()), At: kind.Walk.GetTo()}
		p.Walkers = append(slices.DeleteFunc(p.Walkers, func(a *contentv1.Actor) bool { return a.GetCharacter() == walker.GetCharacter() }), walker)
		p.show(&pb.Cue{Kind: &pb.Cue_Walk{Walk: p.actorView(walker)}})
	case *contentv1.Effect_Wait:
		p.show(&pb.Cue{Kind: &pb.Cue_WaitMs{WaitMs: kind.Wait}})
	case *contentv1.Effect_PlaySound:
		p.show(&pb.Cue{Kind: &pb.Cue_Sound{Sound: p.sounds[kind.PlaySound].GetPath()}})
	case *contentv1.Effect_PlayMusic, *contentv1.Effect_StopMusic:
		p.playMusic(e.GetPlayMusic())
	case *contentv1.Effect_UseTheme:
		p.Theme = kind.UseTheme
		p.show(&pb.Cue{Kind: &pb.Cue_Theme{Theme: p.themes[kind.UseTheme]}})
	case *contentv1.Effect_Note:
		p.Note = e
		p.show(&pb.Cue{Kind: &pb.Cue_Note{Note: p.turn.Say(kind.Note)}})
	}
}

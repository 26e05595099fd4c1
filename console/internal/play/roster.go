package play

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rules/level"
)

// A title is the first screen: the packs, the visitor's characters and the form for a new one.
type title struct {
	packs []*pb.Pack
	// pack is the one chosen, or nil if the server has none.
	pack       *pb.Pack
	characters []*pb.Character
	flash      web.Flash
	// member means that the visitor signed in by email.
	member bool
	// name and nameProblem are set when the form was refused.
	name, nameProblem string
}

func (t title) packByID(id string) *pb.Pack {
	if i := slices.IndexFunc(t.packs, func(p *pb.Pack) bool { return p.GetId() == id }); i >= 0 {
		return t.packs[i]
	}
	return nil
}

func (t title) packName(id string) string { return cmp.Or(t.packByID(id).GetName(), id) }

func (c *client) showTitle(w http.ResponseWriter, r *http.Request) error {
	t, err := c.loadTitle(r)
	if err != nil {
		return err
	}
	if err := c.renew(w, r); err != nil {
		return err
	}
	keepDevice(w, r)
	t.flash = web.TakeFlash(w, r)
	c.site.Render(w, r, http.StatusOK, titlePage(t))
	return nil
}

func (c *client) loadTitle(r *http.Request) (t title, err error) {
	if t.packs, err = c.playablePacks(r.Context()); err != nil {
		return t, err
	}
	if len(t.packs) > 0 {
		t.pack = cmp.Or(t.packByID(r.FormValue("pack")), t.packs[0])
	}
	t.member = memberCookie.Get(r) != ""
	if !newcomer(r) {
		t.characters, err = c.listCharacters(r.Context())
	}
	return t, err
}

// playablePacks leaves out those that have only tile levels, which the server does not play.
func (c *client) playablePacks(ctx context.Context) ([]*pb.Pack, error) {
	packs, err := c.site.Packs(ctx)
	return slices.DeleteFunc(packs, func(p *pb.Pack) bool { return slices.Equal(p.GetSystems(), []string{level.System.Name}) }), err
}

func (c *client) listCharacters(ctx context.Context) (characters []*pb.Character, err error) {
	for req := new(pb.ListCharactersRequest); ; {
		page, err := c.site.Character.ListCharacters(ctx, req)
		if err != nil {
			return nil, err
		}
		characters = append(characters, page.GetCharacters()...)
		if req.PageToken = page.GetNextPageToken(); req.GetPageToken() == "" {
			return characters, nil
		}
	}
}

func (c *client) createCharacter(w http.ResponseWriter, r *http.Request) error {
	if deviceCookie.Get(r) == "" {
		return c.refuseName(w, r, http.StatusForbidden, "Allow cookies for this site and try again: a cookie is how you keep your characters.")
	}
	f := formOf(r)
	res, err := c.site.Character.CreateCharacter(r.Context(), &pb.CreateCharacterRequest{
		PackId: f.text("pack"), Name: f.text("name"), RequestId: f.requestID,
	})
	if refusal := web.RefusalOf(err); playersDoing(refusal) {
		return c.refuseName(w, r, refusal.Status, explain(refusal))
	} else if err != nil {
		return err
	}
	web.Redirect(w, r, worldScreen.of(res.GetCharacter().GetId()))
	return nil
}

func (c *client) refuseName(w http.ResponseWriter, r *http.Request, status int, problem string) error {
	t, err := c.loadTitle(r)
	if err != nil {
		return err
	}
	if deviceCookie.Get(r) == "" {
		keepDevice(w, r)
	}
	t.name, t.nameProblem = formOf(r).text("name"), problem
	c.site.Render(w, r, status, titlePage(t))
	return nil
}

func (c *client) confirmDelete(w http.ResponseWriter, r *http.Request) error {
	t, err := c.loadTitle(r)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(t.characters, func(character *pb.Character) bool { return character.GetId() == characterID(r) })
	if i < 0 {
		c.site.NotFound(w, r)
		return nil
	}
	c.site.Render(w, r, http.StatusOK, deletePage(t.characters[i], t.packByID(t.characters[i].GetPackId())))
	return nil
}

func (c *client) deleteCharacter(w http.ResponseWriter, r *http.Request) error {
	f := formOf(r)
	_, err := c.site.Character.DeleteCharacter(r.Context(), &pb.DeleteCharacterRequest{CharacterId: f.characterID, RequestId: f.requestID})
	if err != nil {
		return err
	}
	web.SetFlash(w, r, web.Flash{Text: "The character is deleted."})
	web.Redirect(w, r, home)
	return nil
}

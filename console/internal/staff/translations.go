package staff

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/schema"
	"github.com/waystone-games/waystone/internal/pack/sheet"
)

func (ws *workspace) translationsPath() string { return ws.rootPath() + "/translations" }

// languagePath takes "" for every collection.
func (ws *workspace) languagePath(tag, collection string) string {
	return withParams(ws.translationsPath(), languageParams(tag, collection))
}

func languageParams(tag, collection string) url.Values {
	params := url.Values{"language": {tag}}
	if collection != "" {
		params.Set("in", collection)
	}
	return params
}

// languageName gives a tag such as "de" as "German".
func languageName(tag string) string {
	if parsed, err := language.Parse(tag); err == nil && display.English.Tags().Name(parsed) != "" {
		return display.English.Tags().Name(parsed)
	}
	return tag
}

// A coverage is how much of a pack each language has, and what one of them lacks.
type coverage struct {
	*pb.ListLanguagesResponse
	// typed and refused are set if the address names no language that the pack can be translated into.
	typed, refused string

	// chosen is nil on the page of all the languages.
	chosen     *pb.Language
	collection string
	missing    *pb.ListTextsResponse
	pager      pager
}

func (p pages) translations(w http.ResponseWriter, r *http.Request, ws *workspace) (err error) {
	c := coverage{typed: strings.TrimSpace(r.FormValue("language")), collection: r.FormValue("in"), pager: pagerOf(r)}
	if c.ListLanguagesResponse, err = p.Authoring.ListLanguages(r.Context(), &pb.ListLanguagesRequest{PackId: ws.packID(), Draft: ws.draftName()}); err != nil {
		return err
	}
	if c.typed == "" {
		return p.show(w, r, ws, http.StatusOK, languagesPage(ws, c))
	}
	tag := sheet.Tag(c.typed)
	c.missing, err = p.Authoring.ListTexts(r.Context(), &pb.ListTextsRequest{
		PackId: ws.packID(), Draft: ws.draftName(), Language: tag, Collection: c.collection, MissingOnly: true, PageSize: pageSize, PageToken: c.pager.token(),
	})
	if web.RefusalOf(err).Violations["language"] != "" {
		if c.refused = "Give a language's tag, such as de or pt-BR."; tag == c.GetSource().GetTag() {
			c.refused = "The pack is written in " + languageName(tag) + ". Choose another language."
		}
		return p.show(w, r, ws, http.StatusUnprocessableEntity, languagesPage(ws, c))
	} else if err != nil {
		return err
	}
	c.chosen, c.pager.next = &pb.Language{Tag: tag}, c.missing.GetNextPageToken()
	if i := slices.IndexFunc(c.GetLanguages(), func(l *pb.Language) bool { return l.GetTag() == tag }); i >= 0 {
		c.chosen = c.GetLanguages()[i]
	}
	return p.show(w, r, ws, http.StatusOK, languagePage(ws, c))
}

// collections returns those that have any text.
func (c coverage) collections() []*schema.Collection {
	return slices.DeleteFunc(slices.Clone(schema.Content().Collections), func(each *schema.Collection) bool {
		return c.GetSource().GetCollections()[each.GetPath()] == 0
	})
}

func (p pages) exportTranslations(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	req := &pb.ExportTranslationsRequest{
		PackId: ws.packID(), Draft: ws.draftName(), Language: r.FormValue("language"), Collection: r.FormValue("in"),
		MissingOnly: r.FormValue("texts") == "missing", Semicolons: r.Form.Has("semicolons"),
	}
	reply, err := p.Authoring.ExportTranslations(r.Context(), req)
	if err != nil {
		return refused(w, r, ws.translationsPath(), err)
	}
	download(w, slug(ws.packID()+" "+req.GetCollection())+"-"+sheet.Tag(req.GetLanguage())+".csv", csvType, reply.GetCsv())
	return nil
}

func (p pages) importTranslations(w http.ResponseWriter, r *http.Request, ws *workspace) error {
	in := sheetImport{
		from: "Translations", fromPath: ws.translationsPath(), path: ws.translationsPath() + "/import",
		guide: "Send back an export with its translation column filled in. Its heading names the language. An empty cell removes nothing.",
	}
	return p.takeSheet(w, r, ws, in, func(in sheetImport, etag string) (sheetReply, error) {
		return p.Authoring.ImportTranslations(r.Context(), &pb.ImportTranslationsRequest{
			PackId: ws.packID(), Draft: ws.draftName(), Csv: in.data, Resolution: in.resolution, ValidateOnly: etag == "", Etag: etag, RequestId: web.RequestID(r),
		})
	})
}

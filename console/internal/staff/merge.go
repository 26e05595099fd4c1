package staff

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strconv"

	"github.com/waystone-games/waystone/console/internal/web"
	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/pack/diff"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
)

// mergeAttempts bounds the merges of one save, each of which another save can overtake.
const mergeAttempts = 4

var (
	errClash   = errors.New("someone else changed the same values")
	errRemoved = errors.New("someone else removed the document")
)

// save stores the editor's document, merged with whatever has been saved since its base. That
// document is then the base, so changes that the controls do not show yet survive the next save too.
func (p pages) save(r *http.Request, e *editor, pressed string) (err error) {
	key := r.PathValue("key")
	plain := key == "" || (e.etag != "" && string(e.document.Compact()) != e.base && pressed != overwriteButton)
	if plain {
		err = p.store(r, e, key, e.document, e.etag, false)
	}
	for attempt := 0; attempt < mergeAttempts && (!plain || e.isOvertaken(err)); attempt++ {
		plain, err = true, p.storeMerged(r, e, cmp.Or(key, e.collection.Name()), pressed)
	}
	if err != nil {
		return err
	}
	if e.base, e.etag = string(e.document.Compact()), ""; e.base == string(e.tree.Compact()) {
		e.etag = e.stored.GetEtag()
	}
	return nil
}

// isOvertaken reports whether a save was refused because someone else's came first.
func (e *editor) isOvertaken(err error) bool {
	reason := web.ReasonOf(err)
	return reason == pb.Reason_REASON_STALE_ETAG || (reason == pb.Reason_REASON_DOCUMENT_EXISTS && e.collection.Single) ||
		reason == pb.Reason_REASON_DOCUMENT_NOT_FOUND
}

func (p pages) storeMerged(r *http.Request, e *editor, key, pressed string) error {
	if err := p.load(r.Context(), &e.subject, key); err != nil {
		return err
	}
	if e.isNew() || e.isRemoved() {
		return errRemoved
	}
	// A choice holds only for the versions that its author saw.
	seen := r.PostFormValue("seen") == e.versions()
	merged, clashes := diff.Merge(parsed(e.base), e.document, e.tree)
	if len(clashes) > 0 && (pressed != settleButton || !seen) {
		e.clashes = clashes
		return errClash
	}
	merged = chosen(r, settleButton, merged, clashes)
	overwrite := pressed == overwriteButton && seen
	if overwrite {
		merged = chosen(r, overwriteButton, merged, e.conflicts())
	} else if slices.Equal(merged.Compact(), e.tree.Compact()) {
		return nil
	}
	return p.store(r, e, key, merged, e.stored.GetEtag(), overwrite)
}

// versions names the stored version together with the live one.
func (s *subject) versions() string { return s.stored.GetEtag() + " " + s.draft.GetLive().GetHash() }

// chosen returns a document with the other side's value wherever the author chose that.
func chosen(r *http.Request, button string, document *jsontree.Node, clashes []diff.Change) *jsontree.Node {
	for _, c := range clashes {
		if r.PostFormValue(button+c.Pointer) != "theirs" {
			continue
		}
		if taken, err := document.With(c.Before, jsontree.Steps(c.Pointer)...); err == nil {
			document = cmp.Or(taken, document)
		}
	}
	return document
}

// conflicts returns the values that both the live release and the draft have changed, each from
// the live one to the draft's.
func (s *subject) conflicts() (conflicts []diff.Change) {
	live := parsed(s.stored.GetLiveJson())
	for _, c := range s.stored.GetConflicts() {
		before, after := live, s.tree
		for _, step := range jsontree.Steps(c.GetPointer()) {
			before, after = within(before, step), within(after, step)
		}
		conflicts = append(conflicts, diff.Change{Pointer: c.GetPointer(), Field: c.GetField(), From: c.GetFrom(), To: c.GetTo(), Before: before, After: after})
	}
	return conflicts
}

func within(n *jsontree.Node, step string) *jsontree.Node {
	if i, err := strconv.Atoi(step); err == nil && n.At(i) != nil {
		return n.At(i)
	}
	return n.Get(step)
}

// sides says how two values in a clash differ. Of two long lists, it gives only the parts that do.
func sides(c diff.Change) (theirs, ours []string) {
	parts := diff.Of(c.Before, c.After)
	for _, part := range parts {
		name := ""
		if part.Field != "" {
			name = part.Field + ": "
		}
		theirs, ours = append(theirs, name+cmp.Or(part.From, "not set")), append(ours, name+cmp.Or(part.To, "not set"))
	}
	return theirs, ours
}

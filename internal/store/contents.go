package store

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/waystone-games/waystone/ent"
	"github.com/waystone-games/waystone/ent/asset"
	"github.com/waystone-games/waystone/ent/document"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/rules/fault"
)

// contents lists a pack's documents and assets by hash, so that releases share what they have in common.
type contents struct {
	Documents []listed     `json:"documents"`
	Assets    []pack.Asset `json:"assets"`
}

type listed struct {
	pack.Address
	Hash string `json:"hash"`
}

// rowsPerStatement stays well below Postgres's limit of 65,535 parameters.
const rowsPerStatement = 5000

func listContents(source *pack.Source) ([]byte, error) {
	list := contents{Assets: source.Assets}
	for _, doc := range source.Documents {
		list.Documents = append(list.Documents, listed{doc.Address, doc.Hash})
	}
	return json.Marshal(list)
}

// outline returns a source whose documents have their address and hash, but no JSON.
func outline(encoded []byte) (*pack.Source, error) {
	var list contents
	if err := json.Unmarshal(encoded, &list); err != nil {
		return nil, err
	}
	source := &pack.Source{Assets: list.Assets}
	for _, doc := range list.Documents {
		source.Documents = append(source.Documents, &pack.Document{Address: doc.Address, Hash: doc.Hash})
	}
	return source, nil
}

func loadContents(ctx context.Context, db *ent.Client, encoded []byte) (*pack.Source, error) {
	source, err := outline(encoded)
	if err != nil {
		return nil, err
	}
	lacking, err := loadTexts(ctx, db, source, nil)
	if lacking != nil {
		err = errLacking(lacking)
	}
	return source, err
}

func errLacking(doc *pack.Document) error {
	if doc == nil {
		return nil
	}
	return fmt.Errorf("document %s is missing from the database", doc.Address)
}

// loadTexts gives an outline's documents their JSON, from the texts at hand or else the database.
// It returns the first document that is in neither.
func loadTexts(ctx context.Context, db *ent.Client, source *pack.Source, atHand map[string][]byte) (lacking *pack.Document, err error) {
	texts, wanted := map[string][]byte{}, []string{}
	for hash := range textsOf(source) {
		if texts[hash] = atHand[hash]; texts[hash] == nil {
			wanted = append(wanted, hash)
		}
	}
	for hashes := range slices.Chunk(wanted, rowsPerStatement) {
		rows, err := db.Document.Query().Where(document.IDIn(hashes...)).All(ctx)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			texts[row.ID] = row.JSON
		}
	}
	for _, doc := range source.Documents {
		if doc.JSON = texts[doc.Hash]; doc.JSON == nil {
			return doc, nil
		}
	}
	return nil, nil
}

// loadPushed is like loadTexts for an outline that a caller gave, and also looks for its assets.
func loadPushed(ctx context.Context, db *ent.Client, files *pack.Source, d *Draft) error {
	switch lacking, err := loadTexts(ctx, db, files, textsOf(d.Source)); {
	case err != nil:
		return err
	case lacking != nil:
		return fault.Invalid("collections", "no document with the hash "+lacking.Hash+" has been uploaded")
	}
	for hashes := range slices.Chunk(slices.Compact(slices.Sorted(maps.Values(files.AssetHashes()))), rowsPerStatement) {
		switch stored, err := db.Asset.Query().Where(asset.IDIn(hashes...)).Count(ctx); {
		case err != nil:
			return err
		case stored < len(hashes):
			return fault.Invalid("asset_hashes", "not every asset has been uploaded")
		}
	}
	return nil
}

// Keep stores documents and assets by their hashes, for a [Push] to name.
func (s *Store) Keep(ctx context.Context, content *pack.Source) error {
	_, err := saveContents(ctx, s.db, content)
	return err
}

func textsOf(source *pack.Source) map[string][]byte {
	texts := make(map[string][]byte, len(source.Documents))
	for _, doc := range source.Documents {
		texts[doc.Hash] = doc.JSON
	}
	return texts
}

// saveContents stores the documents and assets that the database lacks, and returns their list.
func saveContents(ctx context.Context, db *ent.Client, source *pack.Source) ([]byte, error) {
	texts := textsOf(source)
	// In order, so that two packs that share documents cannot deadlock.
	for hashes := range slices.Chunk(slices.Sorted(maps.Keys(texts)), rowsPerStatement) {
		err := db.Document.MapCreateBulk(hashes, func(row *ent.DocumentCreate, i int) {
			row.SetID(hashes[i]).SetJSON(texts[hashes[i]])
		}).OnConflict().DoNothing().Exec(ctx)
		if err != nil {
			return nil, err
		}
	}
	for _, file := range source.Assets {
		if err := saveAsset(ctx, db, file); err != nil {
			return nil, err
		}
	}
	return listContents(source)
}

func saveAsset(ctx context.Context, db *ent.Client, file pack.Asset) error {
	if file.Data == nil {
		return nil // It came from the database.
	}
	if stored, err := db.Asset.Query().Where(asset.ID(file.Hash)).Exist(ctx); err != nil || stored {
		return err
	}
	return db.Asset.Create().SetID(file.Hash).SetMediaType(file.MediaType).SetData(file.Data).
		OnConflictColumns(asset.FieldID).Ignore().Exec(ctx)
}

// Asset returns the file with a hash. Its Data is nil if there is none.
func (s *Store) Asset(ctx context.Context, hash string) (pack.Asset, error) {
	row, err := s.db.Asset.Get(ctx, hash)
	if err != nil {
		return pack.Asset{}, ent.MaskNotFound(err)
	}
	return pack.Asset{Hash: hash, MediaType: row.MediaType, Data: row.Data}, nil
}

// WithAssetData returns a stored pack whose assets have their data.
func (s *Store) WithAssetData(ctx context.Context, source *pack.Source) (*pack.Source, error) {
	whole := &pack.Source{Documents: source.Documents, Assets: slices.Clone(source.Assets)}
	for i, listed := range whole.Assets {
		file, err := s.Asset(ctx, listed.Hash)
		if err != nil {
			return nil, err
		}
		whole.Assets[i].Data = file.Data
	}
	return whole, nil
}

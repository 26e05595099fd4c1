package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/levelfile"
	"github.com/waystone-games/waystone/internal/rules/level"
	"github.com/waystone-games/waystone/internal/tilemap"
	"github.com/waystone-games/waystone/internal/tilemap/mapfile"
)

type levelsImportCommand struct {
	File   string `arg:"" help:"A Tiled map, an LDtk project, or a zip of one with its companions."`
	GDD    string `name:"gdd" placeholder:"GDD" help:"The game design to match it to (default: that of the game that is written into). With none, one is proposed."`
	Out    string `placeholder:"FILE" help:"The levels.json to write, or a game-state.json or a pack whose levels to replace. Without it, nothing is written."`
	Add    bool   `help:"Keep the levels that are there, apart from any with an imported one's id."`
	GDDOut string `name:"gdd-out" placeholder:"FILE" help:"A new file for the proposed design. A game-state.json or a pack takes it without this."`

	Layer   []string          `sep:"none" placeholder:"NAME" help:"Take tiles only from this layer. May be repeated."`
	Tile    map[string]string `mapsep:"none" placeholder:"KEY=ID" help:"Make a tile of the report a palette entry, as in dungeon:17=FLOOR. May be repeated."`
	Entity  map[string]string `mapsep:"none" placeholder:"KEY=ID" help:"Make an object of the report an entity, or \"goal\"; no ID drops it. May be repeated."`
	Mapping string            `placeholder:"FILE" help:"The same in a JSON file, under \"tiles\" and \"entities\"."`

	Root  string `placeholder:"DIR" help:"The folder that tilesets, templates and level files must be in (default: the map's own)."`
	Inner string `placeholder:"PATH" help:"The map to read, if FILE is a zip of several."`
	JSON  bool   `help:"Print one JSON object instead of text."`
}

func (c *levelsImportCommand) Run(term terminal) error {
	report, err := c.run(term)
	switch cause := mapfile.CauseOf(err); {
	case cause != "":
		printf(term.err, "error[%s]: %s\n", cause, harmless(err.Error()))
		if c.JSON {
			_ = printJSON(term.out, map[string]any{"refused": map[string]any{"cause": cause, "message": err.Error()}}) // The exit code says it too.
		}
		return exitFlawed
	case err != nil:
		return err
	case c.JSON:
		return printJSON(term.out, report)
	}
	report.print(term.out)
	c.printOutcome(term, report)
	return nil
}

func (c *levelsImportCommand) run(term terminal) (*importReport, error) {
	mapping, err := c.mapping()
	if err != nil {
		return nil, err
	}
	project, err := tilemap.ReadFile(c.File, c.Root, tilemap.Selection{Path: c.Inner, Layers: c.Layer})
	if err != nil {
		return nil, err
	}
	kept, err := readKept(c.Out)
	if err != nil {
		return nil, err
	}
	design, document, err := c.design(term, kept)
	if err != nil {
		return nil, err
	}
	proposed := design == nil
	if err := c.checkFlags(proposed, kept); err != nil {
		return nil, err
	}
	if proposed {
		design = level.NewDesign(project.Propose(mapping))
		document = pack.Encode(level.Designs, design.GameDesign)
	}
	result, err := project.Match(design, mapping)
	if err != nil {
		return nil, err
	}
	var levels []*jsontree.Node
	for _, l := range result.Levels {
		levels = append(levels, l.Document)
	}
	report := newImportReport(result)
	if proposed {
		report.Design = document.Compact()
	}
	return report, c.save(document, levels, kept)
}

func (c *levelsImportCommand) mapping() (tilemap.Mapping, error) {
	var inFile tilemap.Mapping
	if c.Mapping != "" {
		loose := pack.NewLoose()
		root := loose.Read(c.Mapping)
		if errs := loose.Source().ReadErrors(); len(errs) > 0 {
			return inFile, fmt.Errorf("%s", errs[0])
		}
		decoder := json.NewDecoder(bytes.NewReader(root.Compact()))
		decoder.DisallowUnknownFields()
		if decoder.Decode(&inFile) != nil {
			return inFile, fmt.Errorf(`%s is not a mapping, such as {"tiles": {"dungeon:17": "FLOOR"}, "entities": {"Start": "PLAYER"}}`, c.Mapping)
		}
	}
	overlay := func(under, over map[string]string) map[string]string {
		both := map[string]string{}
		maps.Copy(both, under)
		maps.Copy(both, over)
		return both
	}
	return tilemap.Mapping{Tiles: overlay(inFile.Tiles, c.Tile), Entities: overlay(inFile.Entities, c.Entity)}, nil
}

// kept is what --out has already.
type kept struct {
	levels    []*jsontree.Node
	hasDesign bool
}

func readKept(name string) (k kept, err error) {
	if info, err := os.Stat(name); err != nil || !info.IsDir() && info.Size() == 0 {
		return k, nil
	}
	files := levelfile.Files{Levels: name}
	if !levelfile.IsPack(name) {
		if root := pack.NewLoose().Read(name); root != nil && root.Kind == jsontree.Array {
			return kept{levels: root.Children}, nil
		}
		files.Design = name
	}
	source, err := files.Read()
	if err != nil {
		return k, fmt.Errorf("--out was left alone: %w", err)
	}
	if errs := source.ReadErrors(); len(errs) > 0 {
		return k, fmt.Errorf("--out was left alone, since not all of it can be read: %s", errs[0])
	}
	for _, doc := range source.In(level.Levels) {
		k.levels = append(k.levels, doc.Tree())
	}
	k.hasDesign = len(source.In(level.Designs)) > 0
	return k, nil
}

// design returns nil if there is none to be had.
func (c *levelsImportCommand) design(term terminal, k kept) (*level.Design, *jsontree.Node, error) {
	if c.GDD == "" && !k.hasDesign {
		return nil, nil, nil
	}
	design, source, err := loadDesign(term.err, cmp.Or(c.GDD, c.Out))
	if err != nil {
		return nil, nil, err
	}
	return design, source.In(level.Designs)[0].Tree(), nil
}

func (c *levelsImportCommand) checkFlags(proposed bool, k kept) error {
	_, err := os.Lstat(c.GDDOut)
	switch {
	case c.Add && c.Out == "":
		return errors.New("--add needs --out")
	case c.Add && proposed && len(k.levels) > 0:
		return fmt.Errorf("name the design of the levels in %s with --gdd, so that the new ones share their palette", c.Out)
	case c.GDDOut != "" && !proposed:
		return errors.New("there is a design already, so none is proposed: leave out --gdd-out")
	case c.GDDOut != "" && c.GDDOut == c.Out:
		return errors.New("--out and --gdd-out name one file: only a game-state.json holds both, and it needs only --out")
	case err == nil:
		return fmt.Errorf("%s exists: name it with --gdd to use it, or remove it", c.GDDOut)
	}
	return nil
}

func (c *levelsImportCommand) save(design *jsontree.Node, levels []*jsontree.Node, k kept) error {
	if c.Add {
		levels = merge(k.levels, levels)
	}
	if c.Out != "" {
		if err := levelfile.Save(c.Out, design, &jsontree.Node{Kind: jsontree.Array, Children: levels}); err != nil {
			return err
		}
	}
	if c.GDDOut == "" {
		return nil
	}
	return levelfile.WriteFile(c.GDDOut, design.Indented())
}

// merge puts each new level in the place of the old one with its id, or last.
func merge(old, levels []*jsontree.Node) []*jsontree.Node {
	merged, places := slices.Clone(old), map[string]int{}
	for place, l := range slices.Backward(old) {
		if id := l.Get("id"); id != nil {
			places[id.Text] = place
		}
	}
	for _, l := range levels {
		if place, ok := places[l.Get("id").Text]; ok {
			merged[place] = l
		} else {
			merged = append(merged, l)
		}
	}
	return merged
}

func (c *levelsImportCommand) printOutcome(term terminal, report *importReport) {
	if c.GDDOut != "" {
		printf(term.out, "Wrote the proposed design to %s. Its genre, kinds and passable tiles are guesses.\n", harmless(c.GDDOut))
	} else if report.Design != nil {
		printf(term.out, "A design was proposed. A game-state.json or a pack as --out keeps it, and so does --gdd-out.\n")
	}
	if c.Out == "" {
		printf(term.out, "No levels were written: name a file with --out.\n")
	} else {
		printf(term.out, "Wrote %s. Nothing was repaired, so check it with: waystone levels validate\n", harmless(c.Out))
	}
}

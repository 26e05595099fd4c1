package schema

// settingsName is what a system calls the numbers that tune it as a whole.
const settingsName = "settings"

// Settings says where a system keeps its settings: in a document called "settings", or under
// that key of another document of which a pack has one.
type Settings struct {
	Collection *Collection
	// Field is nil if they are the whole document.
	Field   *Field
	Message *Message
}

// Settings returns those of every system.
func (s *Schema) Settings() (all []Settings) {
	for _, c := range s.Collections {
		switch f := c.Message.Field(settingsName); {
		case !c.Single || c.System == "":
		case c.Name() == settingsName:
			all = append(all, Settings{c, nil, c.Message})
		case f != nil && f.Message != nil:
			all = append(all, Settings{c, f, f.Message})
		}
	}
	return all
}

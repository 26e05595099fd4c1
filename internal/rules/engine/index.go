package engine

// Index compiles documents, by id.
func Index[D interface{ GetId() string }, C any](documents []D, compile func(D) C) map[string]C {
	byID := make(map[string]C, len(documents))
	for _, document := range documents {
		byID[document.GetId()] = compile(document)
	}
	return byID
}

// Link looks ids up, leaving out those that dangle.
func Link[C any](byID map[string]*C, ids []string) []*C {
	linked := make([]*C, 0, len(ids))
	for _, id := range ids {
		if found := byID[id]; found != nil {
			linked = append(linked, found)
		}
	}
	return linked
}

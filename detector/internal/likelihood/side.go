package likelihood

// A side holds one skill's profile by term, for quick look-ups.
type side struct {
	*profile
	byTerm []weights
	loaded vector // the part of the body that is in byTerm
}

type weights struct{ name, description, body float32 }

func inName(w weights) float32        { return w.name }
func inDescription(w weights) float32 { return w.description }
func inBody(w weights) float32        { return w.body }
func anywhere(w weights) float32      { return w.name + w.description + w.body }

func (s *side) load(p *profile) {
	if s.profile != p {
		s.unload()
		s.loaded = p.body
		s.fill(p)
	}
}

// loadBeside leaves out most of the body: it is only asked for the terms of either name, and of the other's description.
func (s *side) loadBeside(p, other *profile) {
	var isAsked [1024]bool
	for _, v := range [...]vector{p.name, other.name, other.description} {
		for _, e := range v {
			isAsked[int(e.term)%len(isAsked)] = true
		}
	}
	s.unload()
	s.loaded = s.loaded[:0]
	for _, e := range p.body {
		if isAsked[int(e.term)%len(isAsked)] {
			s.loaded = append(s.loaded, e)
		}
	}
	s.fill(p)
}

func (s *side) unload() {
	if s.profile == nil {
		return
	}
	for _, v := range [...]vector{s.name, s.description, s.loaded} {
		for _, e := range v {
			s.byTerm[e.term] = weights{}
		}
	}
}

func (s *side) fill(p *profile) {
	s.profile = p
	for _, e := range p.name {
		s.byTerm[e.term].name = e.weight
	}
	for _, e := range p.description {
		s.byTerm[e.term].description = e.weight
	}
	for _, e := range s.loaded {
		s.byTerm[e.term].body = e.weight
	}
}

func (s *side) dot(v vector, part func(weights) float32) (sum float64) {
	for _, e := range v {
		sum += float64(e.weight) * float64(part(s.byTerm[e.term]))
	}
	return sum
}

// covers is the share of a vector, by weight, whose terms are in a part of the skill.
func (s *side) covers(v vector, part func(weights) float32) (share float64) {
	for _, e := range v {
		if part(s.byTerm[e.term]) > 0 {
			share += float64(e.weight) * float64(e.weight)
		}
	}
	return share
}

// leastShared finds the word of the skill's name that the other uses least, and says how much, beside the skill's own use.
func (s *side) leastShared(other *side) float64 {
	least := flag(len(s.name) > 0)
	for _, e := range s.name {
		own, theirs := s.byTerm[e.term], other.byTerm[e.term]
		if own.body > 0 {
			least = min(least, float64(theirs.body/own.body))
		} else if anywhere(theirs) == 0 {
			return 0
		}
	}
	return least
}

// nameParts is a product in two parts: of the words that both names have, and of the others.
type nameParts struct{ shared, own float64 }

// nameIn multiplies the skill's name with a part of the other.
func (s *side) nameIn(other *side, part func(weights) float32) (sum nameParts) {
	for _, e := range s.name {
		theirs := other.byTerm[e.term]
		if product := float64(e.weight * part(theirs)); theirs.name > 0 {
			sum.shared += product
		} else {
			sum.own += product
		}
	}
	return sum
}

// ownSubject is the most by which a word that only this name has weighs more in its body than in the other's.
func (s *side) ownSubject(other *side) (most float64) {
	for _, e := range s.name {
		if theirs := other.byTerm[e.term]; theirs.name == 0 {
			most = max(most, float64(s.byTerm[e.term].body-theirs.body))
		}
	}
	return most
}

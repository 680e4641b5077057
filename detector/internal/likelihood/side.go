package likelihood

import "github.com/overlap-lint/overlap/detector/prose"

// A side holds one skill's profile by term, for quick look-ups.
type side struct {
	*prose.Profile
	byTerm []weights
	loaded []prose.Weighted // the part of the body that is in byTerm
}

type weights struct{ name, description, body float32 }

func inName(w weights) float32        { return w.name }
func inDescription(w weights) float32 { return w.description }
func inBody(w weights) float32        { return w.body }
func anywhere(w weights) float32      { return w.name + w.description + w.body }

func (s *side) load(p *prose.Profile) {
	if s.Profile != p {
		s.unload()
		s.loaded = p.Body
		s.fill(p)
	}
}

// loadBeside leaves out most of the body: it is only asked for the terms of either name, and of the other's description.
func (s *side) loadBeside(p, other *prose.Profile) {
	var isAsked [1024]bool
	for _, v := range [...][]prose.Weighted{p.Name, other.Name, other.Description} {
		for _, e := range v {
			isAsked[int(e.Term)%len(isAsked)] = true
		}
	}
	s.unload()
	s.loaded = s.loaded[:0]
	for _, e := range p.Body {
		if isAsked[int(e.Term)%len(isAsked)] {
			s.loaded = append(s.loaded, e)
		}
	}
	s.fill(p)
}

func (s *side) unload() {
	if s.Profile == nil {
		return
	}
	for _, v := range [...][]prose.Weighted{s.Name, s.Description, s.loaded} {
		for _, e := range v {
			s.byTerm[e.Term] = weights{}
		}
	}
}

func (s *side) fill(p *prose.Profile) {
	s.Profile = p
	for _, e := range p.Name {
		s.byTerm[e.Term].name = e.Weight
	}
	for _, e := range p.Description {
		s.byTerm[e.Term].description = e.Weight
	}
	for _, e := range s.loaded {
		s.byTerm[e.Term].body = e.Weight
	}
}

func (s *side) dot(v []prose.Weighted, part func(weights) float32) (sum float64) {
	for _, e := range v {
		sum += float64(e.Weight) * float64(part(s.byTerm[e.Term]))
	}
	return sum
}

// covers is the share of a vector, by weight, whose terms are in a part of the skill.
func (s *side) covers(v []prose.Weighted, part func(weights) float32) (share float64) {
	for _, e := range v {
		if part(s.byTerm[e.Term]) > 0 {
			share += float64(e.Weight) * float64(e.Weight)
		}
	}
	return share
}

// leastShared finds the word of the skill's name that the other uses least, and says how much, beside the skill's own use.
func (s *side) leastShared(other *side) float64 {
	least := flag(len(s.Name) > 0)
	for _, e := range s.Name {
		own, theirs := s.byTerm[e.Term], other.byTerm[e.Term]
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
	for _, e := range s.Name {
		theirs := other.byTerm[e.Term]
		if product := float64(e.Weight * part(theirs)); theirs.name > 0 {
			sum.shared += product
		} else {
			sum.own += product
		}
	}
	return sum
}

// ownSubject is the most by which a word that only this name has weighs more in its body than in the other's.
func (s *side) ownSubject(other *side) (most float64) {
	for _, e := range s.Name {
		if theirs := other.byTerm[e.Term]; theirs.name == 0 {
			most = max(most, float64(s.byTerm[e.Term].body-theirs.body))
		}
	}
	return most
}

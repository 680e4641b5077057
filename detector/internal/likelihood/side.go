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

// loadBeside is like load, but loads only the body terms that a comparison with other asks for:
// those in either name, or in other's description.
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

// covers returns the share of v, by squared weight, whose terms occur in the given part of the
// skill.
func (s *side) covers(v []prose.Weighted, part func(weights) float32) (share float64) {
	for _, e := range v {
		if part(s.byTerm[e.Term]) > 0 {
			share += float64(e.Weight) * float64(e.Weight)
		}
	}
	return share
}

// leastShared returns how much the other skill's body uses the words of this skill's name, relative
// to this skill's own body. It takes the word for which that ratio is lowest.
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

// nameParts is a dot product split in two: the part from words that both names have, and the part
// from the other words.
type nameParts struct{ shared, own float64 }

// nameIn returns the dot product of this skill's name with the given part of the other skill.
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

// ownSubject looks at the words that only this skill's name has. It returns the largest amount by
// which one of them weighs more in this skill's body than in the other's.
func (s *side) ownSubject(other *side) (most float64) {
	for _, e := range s.Name {
		if theirs := other.byTerm[e.Term]; theirs.name == 0 {
			most = max(most, float64(s.byTerm[e.Term].body-theirs.body))
		}
	}
	return most
}

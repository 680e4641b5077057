package prose

import "slices"

// A passage goes on past an edit, such as a skill's own name, if the edit is
// short and all its members agree again after it.
const (
	maxEditWords = 8
	agreedWords  = 8
)

// grow widens a passage as far as all its members agree: to the right (1) or the left (-1).
func (s *Shingles) grow(p Passage, direction int) {
	skips := make([]int, len(p))
	for {
		clear(skips)
		step := 0
		for s.agreeAt(p, direction, step) {
			step++
		}
		if step == 0 {
			if step = agreedWords; !s.findAgreement(p, direction, skips) {
				return
			}
		}
		for i := range p {
			if direction > 0 {
				p[i].End += skips[i] + step
			} else {
				p[i].Start -= skips[i] + step
			}
		}
	}
}

// beyond returns n words that lie skip words past a member's edge, or nil if the body ends first.
func (s *Shingles) beyond(k Keeper, direction, skip, n int) []uint32 {
	body, start := s.texts[k.Body].Body, k.End+skip
	if direction < 0 {
		start = k.Start - skip - n
	}
	if start < 0 || start+n > len(body) {
		return nil
	}
	return body[start : start+n]
}

func (s *Shingles) agreeAt(p Passage, direction, skip int) bool {
	first := s.beyond(p[0], direction, skip, 1)
	return first != nil && !slices.ContainsFunc(p[1:], func(k Keeper) bool { return !slices.Equal(first, s.beyond(k, direction, skip, 1)) })
}

// findAgreement sets how many words each member must skip to agree with the first again.
func (s *Shingles) findAgreement(p Passage, direction int, skips []int) bool {
	finds := func(i int, words []uint32) bool {
		for skips[i] = range maxEditWords + 1 {
			if slices.Equal(words, s.beyond(p[i], direction, skips[i], agreedWords)) {
				return true
			}
		}
		return false
	}
	for skips[0] = range maxEditWords + 1 {
		words := s.beyond(p[0], direction, skips[0], agreedWords)
		if words == nil {
			break
		}
		i := 1
		for i < len(p) && finds(i, words) {
			i++
		}
		if i == len(p) {
			return true
		}
	}
	return false
}

package prose

import "slices"

// twice returns the blocks that stand twice in one body. Rows of a table that
// repeat each other are no block: half its windows must differ.
func (s *Shingles) twice(body int) (passages []Passage) {
	words := s.texts[body].Body
	hashes := windows(words, passageWords, nil)
	first := make(map[uint64]int, len(hashes))
	for at := 0; at < len(hashes); at++ {
		earlier, seen := first[hashes[at]]
		if !seen {
			first[hashes[at]] = at
		}
		if !seen || at-earlier < passageWords {
			continue
		}
		length := passageWords
		for earlier+length < at && at+length < len(words) && words[earlier+length] == words[at+length] {
			length++
		}
		if 2*len(windowSet(words[at:at+length], shingleWords)) >= length {
			passages = append(passages, Passage{{body, Span{earlier, earlier + length}}, {body, Span{at, at + length}}})
		}
		at += length - 1
	}
	return slices.Clip(passages)
}

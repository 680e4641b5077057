package finding

import (
	"encoding/hex"
	"math"

	"github.com/overlap-lint/overlap/detector/internal/intern"
)

// sketchBytes is the size of a sketch. Baselines store sketches, so how one is made is part of their format.
const sketchBytes = 16

// Sketch returns a MinHash of a body's three-word sequences, in hexadecimal. The share of bytes in
// which two sketches agree estimates the share of sequences that their bodies have in common.
func Sketch(body []string) string {
	var least [sketchBytes]uint64
	for i := range least {
		least[i] = math.MaxUint64
	}
	var previous, beforeThat uint64
	for _, spelling := range body {
		var word uint64
		for _, b := range []byte(spelling) {
			word = (word ^ uint64(b)) * 0x100000001b3
		}
		run := intern.Mix(word + intern.Mix(previous+intern.Mix(beforeThat)))
		for i := range least {
			least[i] = min(least[i], intern.Mix(run+uint64(i)))
		}
		beforeThat, previous = previous, word
	}
	var sketch [sketchBytes]byte
	for i, hash := range least {
		sketch[i] = byte(hash)
	}
	return hex.EncodeToString(sketch[:])
}

// AreAlike reports whether two sketches agree in more than half of their bytes, which suggests
// versions of the same text.
func AreAlike(a, b string) bool { return 2*Agreed(a, b) > sketchBytes }

// Agreed counts the bytes that two sketches have in common.
func Agreed(a, b string) (agreed int) {
	for i := 0; i+2 <= min(len(a), len(b)); i += 2 {
		if a[i:i+2] == b[i:i+2] {
			agreed++
		}
	}
	return agreed
}

package action

import (
	"strings"
)

// An alphabet is a set of bytes.
type alphabet [256]bool

func newAlphabet(sets ...string) *alphabet {
	var a alphabet
	for _, c := range []byte(strings.Join(sets, "")) {
		a[c] = true
	}
	return &a
}

// span returns the length of the longest prefix of s that is in the alphabet.
func (a *alphabet) span(s string) int {
	n := 0
	for n < len(s) && a[s[n]] {
		n++
	}
	return n
}

// occursIn is strings.ContainsAny, without the cost of building a set on each call.
func (a *alphabet) occursIn(s string) bool {
	for i := range len(s) {
		if a[s[i]] {
			return true
		}
	}
	return false
}

func (a *alphabet) spells(s string) bool { return s != "" && a.span(s) == len(s) }

func (a *alphabet) starts(s string) bool { return s != "" && a[s[0]] }

const lower, upper, digit = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"

var (
	spaces        = newAlphabet(" \n")
	smallLetters  = newAlphabet(lower)
	letters       = newAlphabet(lower, upper)
	capitals      = newAlphabet(upper)
	digits        = newAlphabet(digit)
	nameBytes     = newAlphabet(lower, upper, digit, "_")
	variableBytes = newAlphabet(upper, digit, "_")
	flagBytes     = newAlphabet(lower, upper, digit, "_-.")
	pathBytes     = newAlphabet(lower, upper, digit, "_-./")
)

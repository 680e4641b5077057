package route

import (
	"strings"
	"testing"
)

func TestTriggers(t *testing.T) {
	for description, want := range map[string]string{
		`Says "Wrap up!" or “ship it”, or "one", or "pg-backup".`: "wrap up|ship it",
		`For the user's 'cold email,' and 'what's new'.`:          "cold email|what s new",
		`The users' files and the team's files.`:                  "",
		`An "open quote`:                                          "",
	} {
		if got := strings.Join(Triggers(description), "|"); got != want {
			t.Errorf("%s: got %q, want %q", description, got, want)
		}
	}
}

func TestAClauseThatDeclinesEndsWithItsSentence(t *testing.T) {
	serves, declines := Clauses(`Use for "a b". Not for "c d". Also "e f".`)
	if got := strings.Join(Triggers(serves), "|") + " " + declines; got != `a b|e f Not for "c d" ` {
		t.Errorf("got %q", got)
	}
}

func TestTheCutCountsCharacters(t *testing.T) {
	if got := Seen("äöü", 2) + "|" + Seen("äöü", 3) + "|" + Seen("äöü", 0); got != "äö|äöü|äöü" {
		t.Errorf("got %s", got)
	}
}

// Package sample is the built-in reference catalog: one team's skills and features, in which
// overlap finds no error. It also has "newcomers": skills and a feature that tests and the demo add
// to the catalog, several of which are duplicates.
//
// Its two most similar skills that are not duplicates share 8 of 13 actions (commands, flags and
// the like). So calibration accepts a max-overlap of 0.75 for this catalog, and rejects 0.30 and
// 0.95.
package sample

import (
	"embed"
	"io/fs"
	"path"

	"github.com/overlap-lint/overlap/corpus"
)

//go:embed all:demo
var files embed.FS

// Newcomer returns the folder demo/incoming/name, to be added to the reference catalog. These are
// the names, and how each relates to what the catalog already has:
//
//	nightly-archive   restic-snapshots, byte for byte
//	table-stats       parquet-profile in other words
//	cert-rehearsal    one command of tls-renew, which it names
//	soak-run          close to load-test, which it names
//	vendor-cve-check  close to image-scan; both are imported
//	speech-serve      another tool in the same container set-up as model-serve
//	lessons-learned   incident-review in other words; neither has code
//	refunds           a scenario of features/orders
func Newcomer(name string) corpus.Root { return root("incoming/" + name) }

// Reference returns the catalog's skills and features, without the additions in demo/incoming.
func Reference() []corpus.Root { return []corpus.Root{root("skills"), root("features")} }

// Demo returns the catalog together with all the additions in demo/incoming.
func Demo() corpus.Root { return root(".") }

func root(folder string) corpus.Root {
	sub, _ := fs.Sub(files, path.Join("demo", folder)) // Sub fails only for a malformed path.
	return corpus.Root{FS: sub, Dir: folder}
}

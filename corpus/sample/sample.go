// Package sample is the built-in reference catalog: one team's skills and
// features, with nothing in them that blocks, and newcomers to plant there.
//
// Its most similar legitimate pair shares 8 of 13 actions. So calibration accepts a threshold of 0.75
// for it, and rejects 0.30 and 0.95.
package sample

import (
	"embed"
	"io/fs"
	"path"

	"github.com/overlap-lint/overlap/corpus"
)

//go:embed all:demo
var files embed.FS

// Newcomer returns the folder called name below demo/incoming, to plant in the reference catalog:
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

// Reference returns the catalog without its newcomers.
func Reference() []corpus.Root { return []corpus.Root{root("skills"), root("features")} }

// Demo returns the catalog with every newcomer in it.
func Demo() corpus.Root { return root(".") }

func root(folder string) corpus.Root {
	sub, _ := fs.Sub(files, path.Join("demo", folder)) // Sub fails only for a malformed path.
	return corpus.Root{FS: sub, Dir: folder}
}

// Package sample is the built-in reference catalog: one team's skills and
// features, with nothing in them that blocks, and newcomers to plant there.
//
// Its closest honest pair shares 8 of 13 actions, so a threshold of 0.75 is in
// its band, and 0.30 and 0.95 are not.
package sample

import (
	"embed"
	"io/fs"
	"path"

	"github.com/overlap-lint/overlap/corpus"
)

//go:embed all:demo
var files embed.FS

// A Newcomer is a folder to plant in the reference catalog.
type Newcomer string

// The newcomers.
const (
	ByteCopy          Newcomer = "nightly-archive"  // restic-snapshots, byte for byte
	Paraphrase        Newcomer = "table-stats"      // parquet-profile in other words
	NarrowSlice       Newcomer = "cert-rehearsal"   // one command of tls-renew, which it names
	DeclaredDuplicate Newcomer = "soak-run"         // close to load-test, which it names
	DriftedImport     Newcomer = "vendor-cve-check" // close to image-scan; both are imported
	SamePlumbing      Newcomer = "speech-serve"     // another tool in the same container set-up as model-serve
	Restatement       Newcomer = "lessons-learned"  // incident-review in other words; neither has code
	CopiedScenario    Newcomer = "refunds"          // a scenario of features/orders
)

// Root returns the newcomer's folder.
func (n Newcomer) Root() corpus.Root { return root("incoming/" + string(n)) }

// Reference returns the catalog without its newcomers.
func Reference() []corpus.Root { return []corpus.Root{root("skills"), root("features")} }

// Demo returns the catalog with every newcomer in it.
func Demo() corpus.Root { return root(".") }

func root(folder string) corpus.Root {
	sub, _ := fs.Sub(files, path.Join("demo", folder)) // Sub fails only for a malformed path.
	return corpus.Root{FS: sub, Dir: folder}
}

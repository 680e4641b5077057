package render

import (
	"fmt"
	"math"
	"path"
	"slices"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

const (
	maxTiles    = 48
	maxTileDots = 36
	tileRadius  = 26
)

// A tile draws the folders that findings of one rule and level tie together.
type tile struct {
	ID    int
	Rule  detector.Rule
	Level corpus.Level
	Label string
	Size  int
	Dots  []dot
	Edges [][2]dot
}

type dot struct {
	X, Y float64
	Name string
}

// mapOf returns the tiles, in the order of their first findings, and the ID of each finding's.
func mapOf(findings []detector.Finding) (tiles []tile, tileOf []int) {
	type key struct {
		rule   detector.Rule
		level  corpus.Level
		folder string
	}
	keyOf := func(f detector.Finding, m detector.Member) key { return key{f.Rule, f.Level, path.Dir(m.Path)} }
	findingsAt := map[key][]int{}
	for i, f := range findings {
		for _, member := range f.Members {
			findingsAt[keyOf(f, member)] = append(findingsAt[keyOf(f, member)], i)
		}
	}
	tileOf = make([]int, len(findings))
	for start := range findings {
		if tileOf[start] != 0 {
			continue
		}
		id, tied := len(tiles)+1, []detector.Finding{findings[start]}
		tileOf[start] = id
		for next := 0; next < len(tied); next++ {
			for _, member := range tied[next].Members {
				for _, i := range findingsAt[keyOf(tied[next], member)] {
					if tileOf[i] == 0 {
						tileOf[i], tied = id, append(tied, findings[i])
					}
				}
				delete(findingsAt, keyOf(tied[next], member))
			}
		}
		tiles = append(tiles, newTile(id, tied))
	}
	return tiles, tileOf
}

func newTile(id int, findings []detector.Finding) tile {
	position, folders := map[string]int{}, []string(nil)
	var links [][2]int
	for _, f := range findings {
		for _, member := range f.Members {
			folder := path.Dir(member.Path)
			if _, seen := position[folder]; !seen {
				position[folder], folders = len(folders), append(folders, folder)
			}
			if link := [2]int{position[path.Dir(f.Members[0].Path)], position[folder]}; max(link[0], link[1]) < maxTileDots && !slices.Contains(links, link) {
				links = append(links, link)
			}
		}
	}
	t := tile{ID: id, Rule: findings[0].Rule, Level: findings[0].Level, Size: len(folders), Label: path.Base(folders[0])}
	if len(folders) > 1 {
		t.Label += fmt.Sprintf(" +%d", len(folders)-1)
	}
	shown, _ := first(folders, maxTileDots)
	for i, folder := range shown {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(shown)))
		t.Dots = append(t.Dots, dot{math.Round(-cos * tileRadius), math.Round(-sin * tileRadius), folder})
	}
	for _, link := range links {
		t.Edges = append(t.Edges, [2]dot{t.Dots[link[0]], t.Dots[link[1]]})
	}
	return t
}

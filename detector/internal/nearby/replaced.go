package nearby

import (
	"context"
	"maps"
	"slices"

	"github.com/overlap-lint/overlap/detector/internal/index"
)

// remaining is a source without the skills that newcomers replace. Else an
// edited skill would count twice in every rarity, and take a neighbour's place.
type remaining struct {
	Source
	gone  map[ID]bool
	terms map[string]int // of those that are gone
}

// withoutReplaced seeks the newcomers' paths among so many namesakes of each.
func withoutReplaced(ctx context.Context, source Source, newcomers []index.Loaded, namesakes int) (Source, error) {
	isNew, named := map[string]bool{}, map[ID]bool{}
	for _, newcomer := range newcomers {
		isNew[newcomer.Files.Main.Path] = true
		for _, id := range source.Holders(nameKeys(newcomer.Facts)[0], namesakes) {
			named[id] = true
		}
	}
	ids := slices.Sorted(maps.Keys(named))
	entries, err := loadAll(ctx, source, ids)
	if err != nil {
		return nil, err
	}
	rest := remaining{source, map[ID]bool{}, map[string]int{}}
	for i, old := range entries {
		if isNew[old.Files.Main.Path] {
			rest.gone[ids[i]] = true
			for _, term := range TermsOf(old.Facts) {
				rest.terms[term]++
			}
		}
	}
	return rest, nil
}

func (r remaining) Skills() int { return r.Source.Skills() - len(r.gone) }

func (r remaining) Count(term string) int { return r.Source.Count(term) - r.terms[term] }

func (r remaining) All() []ID { return r.sift(slices.Clone(r.Source.All())) }

func (r remaining) Holders(key Key, most int) []ID {
	ids := r.sift(r.Source.Holders(key, most+len(r.gone)))
	return ids[:min(len(ids), most)]
}

func (r remaining) sift(ids []ID) []ID {
	return slices.DeleteFunc(ids, func(id ID) bool { return r.gone[id] })
}

package corpus

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// follow adds the target of a symbolic link to the listing, unless it is already listed or
// excluded.
func (w *walker) follow(ctx context.Context, link location) error {
	root, shown := link.root, link.file().Path
	info, problem := link.resolve()
	if problem != nil {
		w.problems = append(w.problems, *problem)
		return nil
	}
	_, isEntry := w.entryAt(link, w.kinds)
	within, isInside := strings.CutPrefix(link.real, root.real+"/")
	switch {
	case isInside && root.covers(w.options.Exclude, within):
	case info.IsDir() && w.seen[link.real]:
		if isInside {
			w.revisit(link, within)
		}
	case w.seen[link.identity()], w.seen[link.real+asMain], isEntry && w.seen[link.real+asEntry]:
	case !info.IsDir() && link.levelIfUnread() == "" && !isEntry, path.Base(link.name) == dependencyFolder && !link.child(skillFile).exists():
	case !isInside && !w.options.FollowLinks && (root.Installed == nil || !link.isMain):
		w.problems = append(w.problems, warning(shown, 1, "link leaves the folder; skipped (--follow-links reads it)"))
		if w.markSeen("behind " + link.real) {
			w.unfollowed += link.skillsBehind()
		}
	case !info.IsDir():
		if link.isMain && isInside {
			link.owner.Target = path.Join(root.Dir, within)
		}
		if link.isMain {
			link.owner.Bundle = slices.DeleteFunc(link.owner.Bundle, func(f File) bool { return f.Path == path.Join(root.Dir, within) })
		}
		w.add(link, info.Mode())
	default:
		if isInside {
			link.name, link.target = within, ""
		}
		return w.walk(ctx, link)
	}
	return nil
}

// revisit handles a link to a folder that has already been searched. The link's path can make files
// into entries that the real path did not: with .claude/commands -> ../commands, the files there
// are commands.
func (w *walker) revisit(link location, within string) {
	name := path.Base(link.name)
	isHome := link.owner == nil && slices.Contains(agentHomes, name)
	if isHome {
		link.startScope(name)
	}
	if isHome || w.holdsEntries(link) {
		link.name, link.target = within, ""
		w.addEntriesIn(link)
	}
}

// resolve sets p.real to the link's target, and returns the target's file information. It returns a
// problem if the link dangles or leaves a file system that cannot follow it.
func (p *location) resolve() (fs.FileInfo, *Problem) {
	target, err := realPath(p.root.FS, p.opened())
	if errors.Is(err, errLeavesRoot) {
		return nil, new(warning(p.file().Path, 1, "link leaves the folder; skipped"))
	}
	if _, followsLinks := p.root.FS.(Resolver); !followsLinks && err == nil {
		p.target = target
		target = strings.TrimSuffix(p.root.real+"/"+target, "/.")
	}
	info, statErr := fs.Stat(p.root.FS, p.opened())
	if err != nil || statErr != nil {
		problem := ProblemOf(p.file().Path, cmp.Or(p.levelIfUnread(), Warning), errors.New("link leads nowhere"))
		problem.Target, _ = fs.ReadLink(p.root.FS, p.name)
		return nil, &problem
	}
	p.real = target
	return info, nil
}

// skillsBehind counts the skills that a link leads to, looking only at the depths where a home or a
// plugin keeps skills. It opens no file.
func (p location) skillsBehind() (skills int) {
	if p.isMain {
		return 1
	}
	behind, _ := fs.Sub(p.root.FS, p.opened())
	for _, pattern := range []string{skillFile, "*/" + skillFile, "skills/*/" + skillFile} {
		if behind != nil {
			found, _ := fs.Glob(behind, pattern)
			skills += len(found)
		}
	}
	return skills
}

// setSkippable sets Skippable for each dangling link: the outermost folder around the link that has
// nothing else to read, or the link itself. Reports suggest excluding that path.
func setSkippable(listing Listing) {
	if !slices.ContainsFunc(listing.Problems, func(p Problem) bool { return p.Target != "" }) {
		return
	}
	isUsed, files := map[string]bool{".": true, "/": true, "..": true}, slices.Clone(listing.Features)
	for _, skill := range listing.Entries {
		files = append(append(append(files, skill.Main), skill.Bundle...), skill.Others...)
	}
	for _, file := range files {
		for folder := path.Dir(file.Path); !isUsed[folder]; folder = path.Dir(folder) {
			isUsed[folder] = true
		}
	}
	for i := range listing.Problems {
		if p := &listing.Problems[i]; p.Target != "" {
			p.Skippable = p.Path
			for !isUsed[path.Dir(p.Skippable)] {
				p.Skippable = path.Dir(p.Skippable)
			}
		}
	}
}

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

// follow lists what a link leads to, unless that is listed already.
func (w *walker) follow(ctx context.Context, link place) error {
	root, shown := link.root, link.file().Path
	real, err := realPath(root.FS, link.name)
	if errors.Is(err, errLeavesRoot) {
		w.problems = append(w.problems, warning(shown, 1, "link leaves the folder; skipped"))
		return nil
	}
	info, statErr := fs.Stat(root.FS, link.name)
	if err != nil || statErr != nil {
		w.problems = append(w.problems, refusal(shown, cmp.Or(link.stake(), Warning), errors.New("link leads nowhere")))
		return nil
	}
	if _, onDisk := root.FS.(disk); !onDisk {
		real = strings.TrimSuffix(root.real+"/"+real, "/.")
	}
	link.real = real
	within, isInside := strings.CutPrefix(real, root.real+"/")
	switch {
	case w.seen[real], isInside && root.covers(w.options.Exclude, within):
	case !info.IsDir() && link.stake() == "", slices.Contains(buildFolders, path.Base(link.name)) && !isSkillFolder(link):
	case !isInside && !w.options.FollowLinks:
		w.problems = append(w.problems, warning(shown, 1, "link leaves the folder; skipped (--follow-links reads it)"))
	case !info.IsDir():
		w.add(link, info.Mode())
	default:
		if isInside {
			link.name = within
		}
		return w.walk(ctx, link)
	}
	return nil
}

func isSkillFolder(folder place) bool {
	_, err := fs.Stat(folder.root.FS, folder.child(skillFile).name)
	return err == nil
}

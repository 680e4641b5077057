package corpus

import (
	"io/fs"
	"path"
)

// FilesNotIn returns the reported paths of the files in a skill's folder that other does not have with the same
// name and content. It looks at the folder itself, so files that the search leaves out, such as ignored ones, count too.
// Only the main file, caches and installers' marks do not. A file that cannot be read counts as missing.
func (e Entry) FilesNotIn(other Entry) (missing []string) {
	if e.Folder == "" {
		return nil
	}
	files, err := fs.Sub(e.Main.FS, e.Folder)
	if err != nil {
		return []string{path.Dir(e.Main.Path)}
	}
	// The callback returns only nil or SkipDir, so WalkDir cannot fail.
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && isCache(name) && entry.IsDir():
			return fs.SkipDir
		case err == nil && (entry.IsDir() || isCache(name) || name == path.Base(e.Main.Path)):
		case err != nil || other.Folder == "" || !haveSameContent(e.bundled(name), other.bundled(name)):
			missing = append(missing, path.Join(path.Dir(e.Main.Path), name))
		}
		return nil
	})
	return missing
}

// bundled returns the file with a name relative to the skill's folder.
func (e Entry) bundled(name string) File {
	return File{FS: e.Main.FS, Name: path.Join(e.Folder, name)}
}

// haveSameContent reports whether two files have the same bytes, apart from line endings, or are links with the same target.
func haveSameContent(a, b File) bool {
	if target, err := fs.ReadLink(a.FS, a.Name); err == nil {
		otherTarget, _ := fs.ReadLink(b.FS, b.Name)
		return target == otherTarget
	}
	if _, err := fs.ReadLink(b.FS, b.Name); err == nil {
		return false // b may be a link to a, in which case it would dangle if a were deleted.
	}
	digestA, sizeA, errA := a.digest()
	digestB, sizeB, errB := b.digest()
	return errA == nil && errB == nil && digestA == digestB && sizeA == sizeB
}

package corpus

import (
	"bytes"
	"io"
	"path"

	"github.com/cespare/xxhash/v2"
)

// An Attachment is a bundled file that is compared whole and never parsed.
type Attachment struct {
	Path      string
	Size      int
	Digest    uint64
	IsLicence bool
}

// readAttachments digests files within the limits of a bundle. Past them, a file is known by its size and what was read of it.
func readAttachments(files []File) (attachments []Attachment, problems []Problem) {
	left := bundleLimit.size
	for _, file := range files {
		data, size, err := file.start(min(left, bundledFileLimit.size))
		if err != nil {
			problems = append(problems, refusal(file.Path, Warning, err))
			continue
		}
		left -= len(data)
		if len(data) == size && bytes.IndexByte(data, '\r') >= 0 && bytes.IndexByte(data, 0) < 0 {
			data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) // git converts text on checkout.
			size = len(data)
		}
		attachments = append(attachments, Attachment{file.Path, size, xxhash.Sum64(data) + uint64(size), isLicence(path.Base(file.Path))})
	}
	return attachments, problems
}

// start returns up to so many bytes of a regular file, and its size.
func (f File) start(most int) (data []byte, size int, err error) {
	file, err := f.FS.Open(f.Name)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, errNotRegular
	}
	data = make([]byte, min(info.Size(), int64(most)))
	_, err = io.ReadFull(file, data)
	return data, int(info.Size()), err
}

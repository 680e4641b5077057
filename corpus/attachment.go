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

// A file is digested up to this size, and past it known by its size and its start.
const maxDigestedBytes = 256 << 20

func readAttachments(files []File) (attachments []Attachment, problems []Problem) {
	for _, file := range files {
		digest, size, err := file.digest()
		if err != nil {
			problems = append(problems, refusal(file.Path, Warning, err))
			continue
		}
		attachments = append(attachments, Attachment{file.Path, size, digest + uint64(size), isLicence(path.Base(file.Path))})
	}
	return attachments, problems
}

func (f File) digest() (digest uint64, size int, err error) {
	data, size, err := f.start(bundledFileLimit.size)
	if err != nil || len(data) == size {
		if bytes.IndexByte(data, '\r') >= 0 && bytes.IndexByte(data, 0) < 0 {
			data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) // git converts text on checkout.
		}
		return xxhash.Sum64(data), len(data), err
	}
	file, err := f.FS.Open(f.Name)
	if err != nil {
		return 0, 0, err
	}
	defer file.Close()
	hash := xxhash.New()
	_, err = io.Copy(hash, io.LimitReader(file, maxDigestedBytes))
	return hash.Sum64(), size, err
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

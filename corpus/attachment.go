package corpus

import (
	"bytes"
	"io"
	"path"

	"github.com/cespare/xxhash/v2"
)

// An Attachment is a bundled file that is never parsed, such as an image. It is compared by its
// digest.
type Attachment struct {
	Path      string
	Size      int
	Digest    uint64
	IsLicence bool
}

// maxDigestedBytes is how much of a file is hashed. Larger files are compared by their size and
// their first maxDigestedBytes.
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

// digest returns a hash of the file's content, and its size. Small text files get the same result
// whether their lines end in LF or CRLF.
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

// start returns the first bytes of a regular file, at most limit of them, and the file's full size.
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

package stored

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
)

// An index file is a sequence of numbered blobs. It consists of a header, the blobs, a table with
// the offset of each blob and of their end, and the number of blobs.
//
// Each blob ends in a checksum that includes its number, so a damaged offset is detected like a
// damaged blob. Blobs never point to each other, so damage cannot cause a loop.
const header = "overlap index\n"

const checksumBytes, offsetBytes = 4, 8

func checksum(number int, blob []byte) uint32 {
	return crc32.Update(uint32(number), crc32.IEEETable, blob)
}

// A blobWriter writes an index file. Write errors are reported by close.
type blobWriter struct {
	out     *bufio.Writer
	offsets []byte
	size    int
}

func newBlobWriter(out io.Writer) *blobWriter {
	w := &blobWriter{out: bufio.NewWriterSize(out, 1<<20), size: len(header)}
	w.out.WriteString(header)
	return w
}

func (w *blobWriter) put(blob []byte) {
	w.out.Write(blob)
	w.out.Write(binary.LittleEndian.AppendUint32(nil, checksum(len(w.offsets)/offsetBytes, blob)))
	w.offsets = binary.LittleEndian.AppendUint64(w.offsets, uint64(w.size))
	w.size += len(blob) + checksumBytes
}

func (w *blobWriter) close() error {
	blobs := len(w.offsets) / offsetBytes
	w.out.Write(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(w.offsets, uint64(w.size)), uint64(blobs)))
	return w.out.Flush()
}

// A blobReader reads blobs from an index file. It is safe for concurrent use.
type blobReader struct {
	file    *os.File
	blobs   int
	table   int64 // where the offsets start
	offsets []byte
}

var errDamaged = errors.New("it is damaged")

func openBlobs(name string) (*blobReader, error) {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil, errors.New("it is missing or empty")
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	start, end := make([]byte, len(header)), make([]byte, offsetBytes)
	_, errStart := file.ReadAt(start, 0)
	_, errEnd := file.ReadAt(end, info.Size()-offsetBytes)
	blobs := binary.LittleEndian.Uint64(end)
	switch {
	case errStart != nil || string(start) != header:
		err = errors.New("it is no index, or one of another version")
	case errEnd != nil || blobs == 0 || blobs > uint64(info.Size()/offsetBytes):
		err = errDamaged
	default:
		r := &blobReader{file, int(blobs), info.Size() - int64(blobs+2)*offsetBytes, make([]byte, (blobs+1)*offsetBytes)}
		if _, err = file.ReadAt(r.offsets, r.table); err == nil {
			return r, nil
		}
		err = errDamaged
	}
	return nil, errors.Join(err, file.Close())
}

func (r *blobReader) get(number int) ([]byte, error) {
	if number < 0 || number >= r.blobs {
		return nil, errDamaged
	}
	offsets := r.offsets[number*offsetBytes:]
	from, to := binary.LittleEndian.Uint64(offsets), binary.LittleEndian.Uint64(offsets[offsetBytes:])
	if to > uint64(r.table) || to < checksumBytes || from > to-checksumBytes {
		return nil, errDamaged
	}
	sealed := make([]byte, to-from)
	blob := sealed[:len(sealed)-checksumBytes]
	if _, err := r.file.ReadAt(sealed, int64(from)); err != nil || binary.LittleEndian.Uint32(sealed[len(blob):]) != checksum(number, blob) {
		return nil, errDamaged
	}
	return blob, nil
}

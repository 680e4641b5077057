package nearby

import (
	"slices"
	"sync"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/zstd"

	"github.com/overlap-lint/overlap/detector/action"
	"github.com/overlap-lint/overlap/detector/internal/facts"
)

// A Record is one skill as a source holds it.
type Record struct {
	Facts []byte // compressed CBOR
	Keys  []Key
	Terms []string
}

// The options are fixed and valid, so no constructor can fail.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<17))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(1<<28))
		return decoder
	})
	// A path need not be UTF-8, and a body can have more words than the default allows.
	decoding = sync.OnceValue(func() cbor.DecMode {
		mode, _ := cbor.DecOptions{UTF8: cbor.UTF8DecodeInvalid, MaxArrayElements: 1 << 24}.DecMode()
		return mode
	})
)

// packed is facts, with the parts of an action that its JSON leaves out.
type packed struct {
	facts.Facts
	OnlyIn      []action.FileSet
	Subcommands []string
}

// RecordOf leaves the facts as they are.
func RecordOf(f *facts.Facts) Record {
	p := packed{Facts: *f}
	for _, seen := range f.Actions {
		p.OnlyIn, p.Subcommands = append(p.OnlyIn, seen.OnlyIn), append(p.Subcommands, seen.Subcommands)
	}
	data, _ := cbor.Marshal(p) // Plain data always encodes.
	return Record{slices.Clone(compressor().EncodeAll(data, nil)), keysOf(f), TermsOf(f)}
}

// Unmarshal reads CBOR as records need it read.
func Unmarshal[T any](data []byte, into *T) error { return decoding().Unmarshal(data, into) }

// Decode returns the facts of a record.
func Decode(record []byte) (*facts.Facts, error) {
	data, err := decompressor().DecodeAll(record, nil)
	if err != nil {
		return nil, err
	}
	var p packed
	if err := Unmarshal(data, &p); err != nil {
		return nil, err
	}
	for i := range p.Actions {
		p.Actions[i].OnlyIn, p.Actions[i].Subcommands = p.OnlyIn[i], p.Subcommands[i]
	}
	return &p.Facts, nil
}

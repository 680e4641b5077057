package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/pflag"
)

// A count is a flag value that takes a decimal integer within limits. pflag's own integer flag
// would read 010 as 8.
type count struct {
	into        *int
	least, most int
}

const maxCount = 1_000_000_000

func countFlag(flags *pflag.FlagSet, name string, value int, usage string) *int {
	flags.Var(count{&value, 0, maxCount}, name, usage)
	return &value
}

func (c count) Type() string   { return "N" }
func (c count) String() string { return strconv.Itoa(*c.into) }

func (c count) Set(text string) (err error) {
	if *c.into, err = strconv.Atoi(text); err != nil || *c.into < c.least || *c.into > c.most {
		return fmt.Errorf("want a whole number from %d to %d", c.least, c.most)
	}
	return nil
}

// A share is a flag value that takes a number above 0 and at most 1. pflag's own float flag would
// accept NaN.
type share struct{ into *float64 }

func (s share) Type() string   { return "X" }
func (s share) String() string { return strconv.FormatFloat(*s.into, 'f', -1, 64) }

func (s share) Set(text string) (err error) {
	if *s.into, err = strconv.ParseFloat(text, 64); err != nil || !(*s.into > 0 && *s.into <= 1) {
		return errors.New("want a number above 0 and at most 1, such as 0.75")
	}
	return nil
}

// sizes is a flag that takes numbers of skills, separated by commas.
type sizes struct {
	into        *[]int
	least, most int
}

func (s sizes) Type() string   { return "N,N" }
func (s sizes) String() string { return "" }

func (s sizes) Set(text string) error {
	for part := range strings.SplitSeq(text, ",") {
		var size int
		if err := (count{&size, s.least, s.most}).Set(strings.TrimSpace(part)); err != nil {
			return err
		}
		*s.into = append(*s.into, size)
	}
	return nil
}

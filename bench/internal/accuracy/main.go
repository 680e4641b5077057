// Command accuracy runs the public benchmark: the gate and its peers against
// the labelled pairs of bench/score/data. With -fit it fits the likelihood instead.
package main

import (
	"context"
	"errors"
	"flag"
	"io"
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	var b benchmark
	flag.StringVar(&b.data, "data", "bench/score/data", "folder of the tables")
	flag.StringVar(&b.clones, "clones", "", "folder of git clones, each named OWNER+NAME; one that is missing is fetched into it")
	flag.StringVar(&b.catalogs, "catalogs", "", "folder to lay the catalogs out in, or that holds them")
	flag.StringVar(&b.python, "python", "", "a Python with the peers' packages; without it they are left out")
	flag.StringVar(&b.jscpd, "jscpd", "", "path of jscpd")
	weights := flag.String("fit", "", "fit the likelihood on every pair, and write its weights to this file")
	flag.Parse()
	if b.clones == "" || b.catalogs == "" {
		log.Fatal("usage: accuracy -clones FOLDER -catalogs FOLDER [flags]")
	}
	ctx := context.Background()
	err := b.load(ctx, *weights != "")
	switch {
	case err != nil:
	case *weights != "":
		err = os.WriteFile(*weights, fit(b.examples("")).file(), 0o644)
	default:
		for _, part := range []func(context.Context, io.Writer) error{b.report, b.reportBlind, b.reportKeepers, b.reportRoutes, b.reportRepeats} {
			err = errors.Join(err, part(ctx, os.Stdout))
		}
	}
	if err != nil {
		log.Fatal(err)
	}
}

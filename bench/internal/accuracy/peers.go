package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"os"
	"os/exec"
	"path"

	"github.com/overlap-lint/overlap/bench/score"
	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/detector"
)

//go:embed peers.py
var peersScript string

func (b *benchmark) scorePeers(ctx context.Context, c *catalog, peers *rows) error {
	folders := c.folders()
	for _, weighting := range []detector.Weighting{detector.DistinctiveWeights, detector.RawWeights} {
		var scores []score.Scored
		for i, cosine := range c.index.Cosines(weighting, folders) {
			scores = append(scores, score.Scored{Left: folders[i][0], Right: folders[i][1], Score: cosine})
		}
		peers.add(string(weighting)+" cosine", c, score.Other(scores, c.labels()))
	}
	if b.python == "" {
		return nil
	}
	results, err := b.runPython(ctx, c.index.Skills(), folders)
	for _, result := range results {
		peers.add(result.Name, c, score.Other(result.Pairs, c.labels()))
	}
	return err
}

type peerResult struct {
	Name  string
	Pairs []score.Scored
}

// runPython gives the peers the text that the gate reads, so that none is judged on its parsing.
func (b *benchmark) runPython(ctx context.Context, skills []corpus.Entry, pairs [][2]string) (results []peerResult, err error) {
	request := struct {
		Descriptions map[string]string `json:"descriptions"`
		Bodies       map[string]string `json:"bodies"`
		Pairs        [][2]string       `json:"pairs"`
	}{map[string]string{}, map[string]string{}, pairs}
	for _, files := range skills {
		skill, _ := corpus.ReadEntry(corpus.Entry{Main: files.Main})
		request.Descriptions[path.Dir(files.Main.Path)] = skill.Description
		request.Bodies[path.Dir(files.Main.Path)] = skill.Body.Text
	}
	input, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, b.python, "-c", peersScript, b.jscpd)
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	output, err := command.Output()
	if err != nil {
		return nil, err
	}
	return results, json.Unmarshal(output, &results)
}

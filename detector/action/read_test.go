package action_test

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/overlap-lint/overlap/corpus"
	"github.com/overlap-lint/overlap/corpus/plant"
	"github.com/overlap-lint/overlap/detector/action"
)

func read(language corpus.Language, text string) ([]action.Sighting, []corpus.Problem) {
	return action.Read([]corpus.Content{{Path: "f", Code: []corpus.Code{{Language: language, Line: 1, Text: text, Around: text}}}})
}

func signature(sightings []action.Sighting) string {
	var actions []string
	for _, s := range sightings {
		if !action.Platform().Match(s.Action) {
			actions = append(actions, s.Action)
		}
	}
	slices.Sort(actions)
	return strings.Join(actions, " ")
}

var examples = map[corpus.Language]map[string]string{
	corpus.Shell: {
		"docker run img sh -c 'yak'; =1 zed":                   "cmd:yak",
		"zed up --deep=3 -x --no-color":                        "cmd:zed flag:--deep",
		"sudo -u bob env ZED_A=1 timeout 5s zed":               "cmd:zed env:ZED_A",
		"a1 | b1 && c1 $(d1 `e1`)":                             "cmd:a1 cmd:b1 cmd:c1 cmd:d1 cmd:e1",
		"./bin/zed.sh; \"$DIR\"/go.py; $TOOL x":                "cmd:go.py cmd:zed.sh env:DIR env:TOOL",
		"python3 -u tools/fit.py; python -m zed.cli":           "cmd:fit.py mod:zed",
		"python -c x.y; python -m; bash word; sh - a.sh":       "",
		"python -m 1x; node -e a.b":                            "",
		"uv run --with x zed; uv pip install y; uv":            "cmd:zed",
		"npx zed@2 a; npx -y yak@latest; npx a@b":              "cmd:yak cmd:zed",
		"docker run --rm -v a:b -e ZED_K --cpus=2 image zed x": "cmd:zed env:ZED_K flag:--cpus",
		"docker run --env=ZED_K=1 -e X2 image; docker ps x y":  "env:ZED_K",
		"zed <the model> --deep <n> --no-<x> --a<b>c":          "cmd:zed flag:--deep",
		"zed <in >out --deep; <tool> run":                      "cmd:zed flag:--deep",
		"$ zed \\\n  > --deep\noutput here\n$ yak |\n  gnu":    "cmd:gnu cmd:yak cmd:zed flag:--deep",
		"(env) me@box:~/x$ zed\n[me@box x]# yak\nnope":         "cmd:yak cmd:zed",
		"% zed\n❯ yak\nnope":                                   "cmd:yak cmd:zed",
		"#!/bin/sh\nzed <<E\n$ nope\nE":                        "cmd:zed",
		"cat <<EOF\nnope --nope\nEOF\nzed":                     "cmd:zed",
		"cat <<EOF>out\nnope\nEOF\nzed":                        "cmd:zed",
		"mine() { zed; }\nmine":                                "cmd:zed",
		"echo --nope; printf --nope; echo $(zed)":              "cmd:zed",
		"Done.\nError: x\n42\nLoading\nok.\nRscript a\nBig.sh": "cmd:Big.sh cmd:Rscript",
		"-x y\nhttp://a/b\n.hidden\nbin/Zed":                   "cmd:Zed",
		"OWN=1; echo $OWN $OUTER; SET=1; low=1; X=1":           "env:OUTER env:SET",
		"export A1=1; B1=${B1:-2}; C1=3 ls; echo $A1 $B1 $C1":  "env:A1 env:B1 env:C1",
		"for F1 in a; do read R1; echo ${F1%x} $R1; done":      "",
		"local L1=1; echo $L1; args=(--deep x)":                "flag:--deep",
		"zed ls\nweb-1   1/1   Running 2d\nyak  a  -b\ngnu  x": "cmd:gnu cmd:yak cmd:zed",
		"/Zed": "cmd:Zed",
		"# Expected output:\nnope here\nzed -v\n\nyak\n# Output\n# ok\ngnu": "cmd:gnu cmd:yak cmd:zed",
		"zed [--deep] [--wide N]":                      "cmd:zed flag:--deep flag:--wide",
		"bash -c 'zed --deep | yak'; sh -c '('; sh -c": "cmd:yak cmd:zed flag:--deep",
		// Each of these has a syntax error, and is read line by line.
		"zed x (oops) --deep $ZED_K # --nope\nyak \\\n --wide":    "cmd:yak cmd:zed env:ZED_K flag:--deep flag:--wide",
		"fi\ncat <<-'E'\nnope\n  E\nsome (words) here\nzed &&":    "",
		"fi\ncat <<E\nnope\nE\nzed":                               "cmd:zed",
		"curl localhost:80/a/b?c=1 http://h:1/c/ 0.0.0.0/g":       "path:/a/b path:/c path:/g",
		"curl https://api.x.io/d https://x.io/v2/e ws://$H/f":     "path:/d path:/f path:/v2/e",
		"curl https://x.io/docs/a https://x.io/v1.2/b s3://a:1/b": "",
		"curl $ZED_URL/a/$ID/b $DIR/c ${X}/api/d /v1/e/7/f.":      "env:DIR env:ID env:ZED_URL path:/a/*/b path:/api/d path:/v1/e/*/f",
		"curl http://<host>/a/<id>/b/{c}?d=/e 'a b/v1/c'":         "path:/a/*/b",
		"cat /dev/zed /etc/zed --file=/sys/a >/proc/b a/dev/c":    "path:/dev/zed path:/proc/b path:/sys/a",
		"curl a:/v1/b localhost//c http:/d":                       "path:/c",
		"zed --set=A1=1 <a><b> --c":                               "cmd:zed flag:--c flag:--set",
		"low=http://localhost/a; ls /var/v1 /vx /v/1":             "path:/a",
	},
	corpus.Unlabelled: {
		"zed --deep":                       "cmd:zed flag:--deep",
		"# c\n\ngit status\nzed":           "cmd:zed",
		"ZED_K=1":                          "env:ZED_K",
		"ZED_K=1 zed":                      "cmd:zed env:ZED_K",
		"terraform init\nterraform apply":  "cmd:terraform",
		"git\nzed":                         "",
		"# only $ZED_K":                    "",
		"./zed":                            "cmd:zed",
		"zed -v":                           "cmd:zed",
		"$ zed\na\nb\nc":                   "cmd:zed",
		"zed -v\nsome words\nother words":  "",
		"make sure the zed is on\nzed":     "",
		"x = zed --deep\nlow=1 zed":        "",
		"zed - list\nyak -1\ngit\nzed run": "",
	},
	corpus.Inline: {
		"--deep":                            "flag:--deep",
		"zed [--deep=3] --wide. --1 --x: 1": "flag:--deep flag:--wide",
		"--no-* var(--css)":                 "",
		"ZED_TOKEN":                         "env:ZED_TOKEN",
		"ZED_ERROR_BUSY":                    "",
		"ZED_":                              "",
		"A_API_KEY":                         "env:A_API_KEY",
		"KEY":                               "",
		"_KEY":                              "",
		"$ZED_A ${ZED_B} ZED_C=1 $low":      "env:ZED_A env:ZED_B env:ZED_C",
		"process.env.ZED_A":                 "env:ZED_A",
		`os.environ["ZED_A"]`:               "env:ZED_A",
		"GET /things/:id/parts /nope":       "path:/things/*/parts",
		"POST things /v1/zeds":              "path:/v1/zeds",
	},
	corpus.Python: {
		"import zed\nlambda x: (zed, zed.a)\ndef f(y): g(1, zed); zed.b":                        "api:zed.a api:zed.b mod:zed",
		"import zed.\nx; import yak, \nzed.":                                                    "mod:yak mod:zed",
		"import zed.sub.deep as s, yak\ns.a\nyak.b.c()":                                         "api:yak.b api:zed.sub mod:yak mod:zed",
		"import zed.sub\nzed.a":                                                                 "api:zed.a api:zed.sub mod:zed",
		"from zed import (a,\n b as c)\nx.y\nfrom yak.m import d":                               "api:yak.m api:zed.a api:zed.b mod:yak mod:zed",
		"from zed import a, \\\n b\nc":                                                          "api:zed.a api:zed.b mod:zed",
		"from . import a\nfrom .b import c\nraise x from zed":                                   "",
		">>> import zed\ntry: import yak\nx import nope":                                        "mod:yak mod:zed",
		"import zed\n'zed.a' # zed.b\n'''\nzed.c\n'''\nx.zed.d":                                 "mod:zed",
		"import zed\n\"a\\\"zed.a\"\n'open\nzed.b\nzed.1":                                       "api:zed.b mod:zed",
		"import zed\nzed = 1\nzed.a":                                                            "mod:zed",
		"import zed\nf(zed=1,\nzed=2)\nzed == 3\nf(\nzed=4)\nzed.a":                             "api:zed.a mod:zed",
		"import zed\nfrom yak import a as zed\nzed.b":                                           "api:yak.a mod:yak mod:zed",
		"import os\nos.environ['A1'];os.environ.get('B1');getenv('c');environ[x];getenv('a b')": "env:A1 env:B1 env:c",
		"get(f'{base}/v1/a'); print('see /v1/b')":                                               "path:/v1/a",
		"import zed\nfrom zed.a\nfrom 'localhost/b'":                                            "api:zed.a mod:zed path:/b",
		"environ.get('A1')\nx.environ, get('B1')\nimport zed\nimport (zed.a)":                   "api:zed.a env:A1 mod:zed",
		"import\nimport 1\nfrom":                                                                "",
	},
	corpus.JavaScript: {
		"import z from 'zed'; function f(a) { g(x, z) }; z.a":                                                       "api:zed.a mod:zed",
		"import z from 'zed'; x = a ? z.b : 1; n\\z.c":                                                              "api:zed.b api:zed.c mod:zed",
		"const { a } = b, c } = require('zed'); z = require('yak').x":                                               "mod:yak mod:zed",
		"import z from 'zed'; x = 'a=' / z.a / 2; z  ":                                                              "api:zed.a mod:zed",
		"get(a / b); x = `open\\":                                                                                   "",
		"import z, { a, b as c, type T } from 'zed/sub'; z.d; c.e":                                                  "api:zed.T api:zed.a api:zed.b api:zed.d mod:zed",
		"import * as z from '@s/zed/x'\nz.a; import 'yak'":                                                          "api:@s/zed.a mod:@s/zed mod:yak",
		"import { a } from 'yak'; import z from 'zed'; z.b":                                                         "api:yak.a api:zed.b mod:yak mod:zed",
		"const z = require('zed'); const { a: b } = require('yak'); z.c":                                            "api:yak.a api:zed.c mod:yak mod:zed",
		"const z = await import('zed'); z.a; require('yak'); require(x)":                                            "api:zed.a mod:yak mod:zed",
		"z = require('zed'); z.a; x = {}; y } = require('yak')":                                                     "api:zed.a mod:yak mod:zed",
		"export { a } from 'zed'; export * from 'yak'; export { b }; 'x'":                                           "api:zed.a mod:yak mod:zed",
		"import a from './a'; import b from '@/b'; import c from '/c'; import fs from 'node:fs'; a.x; import d 'e'": "",
		"import z from 'zed'; // z.a\n/* z.b\n*/ `\nz.c`; x = /z.d'/; y / z.e / 2":                                  "api:zed.e mod:zed",
		"import z from 'zed'; return /z.a/; let z = 1; z.b":                                                         "mod:zed",
		"import z from 'zed'; import z from './z'; z.a /* open":                                                     "mod:zed",
		"process.env.A1; process.env['B1']; import.meta.env.C1; x.env.D1":                                           "env:A1 env:B1 env:C1",
		"import z from 'zed'; z?.a(); process.env?.A1":                                                              "api:zed.a env:A1 mod:zed",
		"import z from 'zed'; var z = 1; z.a":                                                                       "mod:zed",
		"import z from 'zed'; const z = 1; z.a":                                                                     "mod:zed",
		"a; z, require('zed'); z.a; x * y, 'yak'; x { a } from 'gnu'; export a from 'ant'":                          "mod:zed",
		"Bun.env.A1; x; Deno.env":                                                                                   "env:A1",
		"Deno.env.get('A1'); `${process.env.B1}`; const { C1 } = process.env":                                       "env:A1 env:B1 env:C1",
	},
	corpus.Other: {"zed --deep": ""},
}

func TestRead(t *testing.T) {
	for language, cases := range examples {
		for text, want := range cases {
			if sightings, problems := read(language, text); signature(sightings) != want || problems != nil {
				t.Errorf("%q has\n%q, want\n%q (problems: %v)", text, signature(sightings), want, problems)
			}
		}
	}
}

func parse(files map[string]string) (contents []corpus.Content) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		content, _ := corpus.Parse(corpus.Document{Path: name, Line: 1, Language: corpus.Markdown, Text: strings.ReplaceAll(files[name], "'", "`")},
			corpus.Error)
		contents = append(contents, content)
	}
	return contents
}

func TestWhereActionsAreSeen(t *testing.T) {
	sightings, _ := action.Read(parse(map[string]string{
		"a": "'''py\n\"\"\"\n\"\"\"\nimport zed\n'''\n'''py\nzed.one\n'''\n'''sh\n# c\nyak \\\n --deep\nlater\n'''\n'''sh\nfi\n\ngnu \\\n --wide\nyak\n'''\n",
		"b": "'''py\nzed.two\n'''\n'''sh\nlater() { :; }\n'''\nSet 'ZED_MODE' here.\n\nIt returns 'ZED_BUSY', for settled reasons.\n\n'''js\n/*\n*/ require(\"ant\")\n'''",
	}))
	var got []string
	for _, s := range sightings {
		if !action.Platform().Match(s.Action) {
			got = append(got, fmt.Sprintf("%s %s:%d", s.Action, s.Path, s.Line))
		}
	}
	want := []string{
		"mod:zed a:4", "api:zed.one a:7", "cmd:yak a:11", "flag:--deep a:12", "cmd:gnu a:18", "flag:--wide a:19", "env:ZED_MODE b:7", "mod:ant b:13",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestShellLimits(t *testing.T) {
	nested := func(depth int) string {
		return "zed " + strings.Repeat("$(", depth) + "ls" + strings.Repeat(")", depth)
	}
	for text, want := range map[string]string{
		"zed" + strings.Repeat(" ", 256<<10-3): "",
		"zed" + strings.Repeat(" ", 256<<10-2): "over the 256 KiB limit",
		nested(250) + "\n" + nested(250):       "",
		nested(5000):                           "limit for nesting",
		strings.Repeat("if ", 80_000):          "limit for nesting",
	} {
		sightings, problems := read(corpus.Shell, text)
		if got := fmt.Sprint(problems); !strings.Contains(got, want) || (want == "") != (signature(sightings) == "cmd:zed") {
			t.Errorf("%.30q has %q and problems %s, want %q", text, signature(sightings), got, want)
		}
	}
}

var wellFormed = regexp.MustCompile(`^(cmd:|flag:--|env:|mod:|api:|path:/)[^ \t\n]`)

func fuzzReader(f *testing.F, languages ...corpus.Language) {
	for _, language := range languages {
		for text := range examples[language] {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, language := range languages {
			sightings, _ := read(language, text)
			for _, s := range sightings {
				if !wellFormed.MatchString(s.Action) || s.Line < 1 || s.Line > 1+strings.Count(text, "\n") {
					t.Errorf("%q at line %d", s.Action, s.Line)
				}
			}
			if again, _ := read(language, text); !reflect.DeepEqual(sightings, again) {
				t.Errorf("a second reading gives %v, not %v", again, sightings)
			}
		}
	})
}

func FuzzShell(f *testing.F)      { fuzzReader(f, corpus.Shell, corpus.Unlabelled, corpus.Inline) }
func FuzzPython(f *testing.F)     { fuzzReader(f, corpus.Python) }
func FuzzJavaScript(f *testing.F) { fuzzReader(f, corpus.JavaScript) }

func TestPatterns(t *testing.T) {
	patterns := action.Patterns{}.With([]string{"cmd:zed", "flag:--zed*"}).With([]string{"path:*/zeds", "env:{A,B}_?"})
	for name, want := range map[string]bool{
		"cmd:zed": true, "cmd:zeds": false, "flag:--zed": true, "flag:--zed-x": true, "flag:--ze": false,
		"path:/v1/zeds": true, "env:B_1": true, "env:C_1": false,
	} {
		if patterns.Match(name) != want {
			t.Errorf("Match(%q) = %v", name, !want)
		}
	}
	for pattern, isValid := range map[string]bool{
		"*": true, "c*": true, "cmd:x": true, "{cmd,env}:x": true, "kubectl": false, "x*": false, "cm": false, "cmd:[": false,
	} {
		if err := action.CheckPattern(pattern); (err == nil) != isValid {
			t.Errorf("CheckPattern(%q) = %v", pattern, err)
		}
	}
}

func TestOneSkillLeavesNoVariablesToTheNext(t *testing.T) {
	read(corpus.Shell, "ZED_K=1")
	if sightings, _ := read(corpus.Shell, "echo $ZED_K"); signature(sightings) != "env:ZED_K" {
		t.Errorf("got %q", signature(sightings))
	}
}

func TestFlagsInSpansAreOptionsUnlessTheTextIsAboutStyles(t *testing.T) {
	for text, want := range map[string]string{"In :root, set": "", "Each CSS variable": "", "var(--x)": "", "It minifies CSS with": "flag:--deep"} {
		if sightings, _ := action.Read(parse(map[string]string{"a": text + " '--deep'"})); signature(sightings) != want {
			t.Errorf("%q has %q", text, signature(sightings))
		}
	}
}

func TestAnActionKnowsEachBundledFileThatHasItUnlessTheBodyDoes(t *testing.T) {
	sightings, _ := action.Read(parse(map[string]string{"a": "'--both'", "b": "'--both' '--deep'", "c": "'--deep'"}))
	if got := sightings[1].OnlyIn; sightings[0].OnlyIn != nil || !slices.Equal(got, []int{0, 1}) {
		t.Errorf("got %v", sightings)
	}
}

func TestAPlantHasTheActionsThatItIsGiven(t *testing.T) {
	given := []string{"api:zed.run", "cmd:yak", "env:ZED_K", "flag:--deep", "mod:gnu", "path:/v1/a"}
	for own, want := range []string{
		"api:zed.run cmd:yak env:ZED_K flag:--deep mod:gnu mod:zed path:/v1/a",
		"api:zed.run cmd:planted cmd:yak env:ZED_K flag:--deep mod:gnu mod:zed path:/v1/a",
	} {
		text := plant.Acting("n", "seed", given, own)["n/SKILL.md"]
		content, _ := corpus.Parse(corpus.Document{Language: corpus.Markdown, Text: text}, corpus.Error)
		if sightings, _ := action.Read([]corpus.Content{content}); signature(sightings) != want || !strings.Contains(text, plant.Words("seed", 60)) {
			t.Errorf("%s\nhas %q", text, signature(sightings))
		}
	}
}

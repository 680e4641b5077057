package main

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/overlap-lint/overlap/corpus/plant"
)

const (
	oddTitle  = `<script>document.title="owned"</script> | 100% [a](b) @you ` + "\x1b[31m \u202e ##[error]x"
	oddFolder = "::warning::a,b\n::error::c"
)

// oddCatalog has findings whose titles, names and paths mean something in every format.
func oddCatalog(t *testing.T) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("these names cannot be made on Windows")
	}
	files := plant.Files{"#x/SKILL.md": "no front matter"}
	for i, title := range []string{oddTitle, "-1", "true", "", `a "b" \ c: d`, "# x", "1e5", "[2]{a}:", "é\u00a0"} {
		text := fmt.Sprintf("Feature: F\nScenario: %s\nGiven %[1]s %d\n", title, i)
		files[fmt.Sprint(oddFolder, "/", i, ".feature")], files[fmt.Sprint("b%2/", i, ".feature")] = text, text
	}
	for _, folder := range []string{oddFolder, "<b>|x"} {
		files[folder+"/SKILL.md"] = plant.Skill("x", plant.Words("x", 30)+"</pre>"+oddTitle)
	}
	return onDisk(t, files)
}

func TestTextStaysText(t *testing.T) {
	folder := oddCatalog(t)
	for format, forbidden := range map[string]string{
		"text":     `(?m)^\s*::|##\[`,
		"github":   `(?m)^\s*::(warning::|error::)|file=[^,]*:|b%2/`,
		"markdown": `<script|<b>|[^\\]\[a\]|@you|[^\\]\| 100|\n::`,
		"html":     `<script>document|<b>\||</pre><script`,
		"sarif":    `[^\\]\[a\]|"uri": "[^"]*[:<| ]`,
	} {
		output := run(t, folder, "--format", format)
		if match := regexp.MustCompile(forbidden + "|\x1b|\u202e").FindString(output); match != "" || !strings.Contains(output, "100") {
			t.Errorf("%s has %q, or lacks the title:\n%.2000s", format, match, output)
		}
	}
	if output := run(t, folder, "--format", "github"); strings.Count(output, "\n::error ") != 9 ||
		!strings.Contains(output, "10 more error annotations left out") {
		t.Errorf("20 members need 10 annotations and a count:\n%s", output)
	}
}

func TestSARIFHasWhatCodeScanningNeeds(t *testing.T) {
	type text struct{ Text string }
	type location struct {
		PhysicalLocation struct{ ArtifactLocation struct{ URI string } }
	}
	var sarif struct {
		Runs []struct {
			Tool struct {
				Driver struct {
					Rules []struct{ ShortDescription, FullDescription, Help text }
				}
			}
			Results []struct {
				Locations, RelatedLocations []location
				PartialFingerprints         struct{ PrimaryLocationLineHash string }
			}
		}
	}
	folder := oddCatalog(t)
	if err := json.Unmarshal([]byte(run(t, folder, "--format", "sarif")), &sarif); err != nil {
		t.Fatal(err)
	}
	for _, rule := range sarif.Runs[0].Tool.Driver.Rules {
		if rule.ShortDescription.Text == "" || rule.FullDescription.Text == "" || rule.Help.Text == "" {
			t.Errorf("rule %+v", rule)
		}
	}
	hashes := map[string]bool{}
	for _, result := range sarif.Runs[0].Results {
		hashes[result.PartialFingerprints.PrimaryLocationLineHash] = true
		name, _ := url.PathUnescape(result.Locations[0].PhysicalLocation.ArtifactLocation.URI)
		if _, err := os.Stat(filepath.Join(folder, name)); err != nil || len(result.Locations) != 1 || len(result.RelatedLocations) != 1 {
			t.Errorf("result %+v: %v", result, err)
		}
	}
	if len(hashes) != 10 {
		t.Errorf("%d fingerprints for 10 findings", len(hashes))
	}
}

func TestTOONDecodesToTheJSON(t *testing.T) {
	tools, _ := filepath.Abs("../../.tools/toon")
	_, err := os.Stat(filepath.Join(tools, "node_modules/@toon-format/toon"))
	need(t, "the reference TOON decoder", err == nil)
	decode := func(toon string) string {
		command := exec.CommandContext(t.Context(), "node", "--input-type=module", "-e",
			`import {decode} from "@toon-format/toon"; import fs from "fs"; console.log(JSON.stringify(decode(fs.readFileSync(0, "utf8"))))`)
		command.Dir, command.Stdin, command.Stderr = tools, strings.NewReader(toon), os.Stderr
		output, err := command.Output()
		if err != nil {
			t.Fatalf("%v:\n%s", err, toon)
		}
		return string(output)
	}
	parsed := func(text string) (value map[string]any) {
		if err := json.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		return value
	}
	folder := oddCatalog(t)
	for _, command := range []string{".", "--demo", "prose", "actions --demo", "calibrate --demo", "--self-test"} {
		output := func(format string) string {
			return run(t, folder, append(strings.Fields(command), "--format", format)...)
		}
		if diff := cmp.Diff(parsed(output("json")), parsed(decode(output("toon")))); diff != "" {
			t.Errorf("%s (-json +toon):\n%s", command, diff)
		}
	}
	var tables struct{ Blocking, Advisory []struct{ Scenario string } }
	if err := json.Unmarshal([]byte(decode(run(t, folder, "scenarios"))), &tables); err != nil ||
		len(tables.Blocking) != 9 || tables.Advisory == nil {
		t.Errorf("scenario tables %+v: %v", tables, err)
	}
}

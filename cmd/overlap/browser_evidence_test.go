package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/overlap-lint/overlap/corpus/plant"
)

// evidenceCatalog has one case of each kind of evidence that the page draws.
func evidenceCatalog() plant.Files {
	const run = "    Given a shop\n    When I sign in\n    Then I see a greeting\n"
	docString := func(background, indent string) string {
		return "Feature: F\n  Background:\n    Given a " + background + "\n  Scenario: Posting\n    When I post\n" +
			"      \"\"\"\n      a:\n      " + indent + "b: 1|2\n      \"\"\"\n"
	}
	block := plant.Words("block", 60)
	files := plant.Files{
		"skills/packer/SKILL.md":       "---\nname: declared-packer\ndescription: a\n---\n" + plant.Words("pack", 60),
		"skills/packer/scripts/run.sh": "set -e\npack the crates --fast\n",
		"new/boxer/SKILL.md":           plant.Skill("a", plant.Words("pack", 60)),
		"new/boxer/scripts/run.sh":     "set -e\npack the crates --slow\n",
		"skills/alone/SKILL.md":        plant.Skill("alone", plant.Words("alone", 60)),
		"skills/thrice/SKILL.md":       plant.Skill("thrice", block+plant.Words("one", 30)+block+plant.Words("two", 30)+block),
		"runs/a.feature": "Feature: F\n" + strings.Repeat("\n", 1200) +
			"  Scenario: Buying\n" + run + "    And I buy\n  Scenario: Selling\n" + run + "    And I sell\n  Scenario: Leaving\n" + run + "    And I leave\n",
		"rows/a.feature": "Feature: F\n  Scenario Outline: Shipping\n    Given <n> crates\n    Examples:\n      | n |\n      | 1 |\n      | 2 |\n      | 1 |\n",
		"x/a.feature":    docString("guest", ""),
		"y/a.feature":    docString("member", "  "),
	}
	for _, group := range []string{"north", "south"} {
		for _, end := range []string{"alpha", "omega"} {
			files["skills/"+group+"/a-rather-long-folder-name/and-another-long-one/twin-"+group[:1]+"-"+end+"/SKILL.md"] = plant.Skill("twin", plant.Words("twin", 2000))
		}
	}
	for i := range 30 {
		for _, node := range []string{"m", "n"} {
			files[fmt.Sprintf("%s/%d.feature", node, i)] = fmt.Sprintf("Feature: F\nScenario: S%d\n%s", i, strings.Repeat(fmt.Sprintln("Given only", i), 2))
		}
	}
	return files
}

func TestThePageShowsItsEvidenceAndKeepsItsPlace(t *testing.T) {
	folder := onDisk(t, evidenceCatalog())
	whole := writePage(t, folder, "whole.html")
	run(t, folder, "index", "skills", "--index", "stored")
	if err := os.RemoveAll(filepath.Join(folder, "skills")); err != nil {
		t.Fatal(err)
	}
	lookUp := writePage(t, folder, "look-up.html", "--index", "stored", "--candidate", "new")
	atEachWidth(t, func(tab context.Context, size [2]int64) {
		b := browser{t, tab, size}
		b.do(chromedp.EmulateViewport(size[0], size[1]), chromedp.Navigate(whole))
		b.expectEvidence()
		b.expectAddresses(whole)
		b.do(chromedp.Navigate(lookUp))
		b.expect("bundles and declared names from an index", "true,1",
			`const f = await unfold("are copies"); await settle(); return [texts(".bundle :is(del, ins)", f) === "--slow|--fast", search("declared-packer")]`)
	})
}

func (b browser) expectEvidence() {
	b.expect("a bundled file's diff", "--slow,--fast",
		`const f = await unfold("declared-packer"); await settle(); return [texts(".bundle del", f), texts(".bundle ins", f)]`)
	b.expect("a run within its scenarios", "true,true,6,Given a shop",
		`const f = await unfold("3 steps are repeated in 3"), shown = texts(".row", f), marked = all(".cell.marked span", f);
		return [shown.includes("Scenario: Buying"), shown.includes("Selling"), marked.length, marked[0].textContent]`)
	b.expect("line numbers stay on one line", "1203,true",
		`const numbers = all(".cell i", finding("3 steps are repeated in 3")), oneLine = 1.5 * parseFloat(getComputedStyle(numbers[0]).lineHeight);
		const heightOf = (e) => { const range = new Range(); range.selectNodeContents(e); return range.getBoundingClientRect().height; };
		return [numbers[2].textContent, numbers.every((e) => heightOf(e) < oneLine && e.scrollWidth <= e.clientWidth)]`)
	b.expect("a repeated row", "6|8", `return all(".cell.marked i", await unfold("is repeated")).map((e) => e.textContent).join("|")`)
	b.expect("a doc string keeps its indentation and its bars", "b: 1|2,  b: 1|2",
		`const f = await unfold("Posting ·"); return all(".diff :is(.removed, .added) span", f).map((e) => e.textContent).filter((text) => text.includes("b:"))`)
	b.expect("a group's heading names its members", "true", `return texts("summary", finding("4 skills are copies")).includes("twin-n-alpha")`)
	b.expect("the pickers show what tells members apart", "4,true",
		`const pick = all("select", await unfold("4 skills are copies"))[0], labels = [...pick.options].map((option) => option.text);
		const pen = document.createElement("canvas").getContext("2d"); pen.font = getComputedStyle(pick).font;
		return [new Set(labels).size, labels.every((label) => pen.measureText(label).width <= pick.clientWidth)]`)
	b.expect("a search with no result", "“alone” was read, and is in no finding.,No finding matches “nobody”, and no entry has that name.,",
		`return ["alone", "nobody", ""].map((text) => { search(text); return texts("#nothing"); })`)
	b.expect("each finding has its own ID", "2,true",
		`const ids = all(".finding").map((e) => e.id); return [all(".finding").filter((e) => e.textContent.includes("twice in thrice")).length, new Set(ids).size === ids.length]`)
}

func (b browser) expectAddresses(address string) {
	b.expect("pick a pair, then follow the finding's link", "3,true",
		`const f = finding("4 skills are copies"), pick = all("select", f)[1]; pick.value = 3; pick.dispatchEvent(new Event("change"));
		location.hash = "#coverage"; await settle(); f.querySelector("a.link").click(); await settle(); return [pick.value, decodeURIComponent(location.hash).endsWith("&pair=0,3")]`)
	id := b.ask(`return finding("4 skills are copies").id`)

	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address))
	b.ask(`for (const text of ["4 skills are copies", "S21 "]) { finding(text).querySelector("summary").click(); await settle(); }
		all(".fold").forEach((e) => e.click()); finding("S21 ").scrollIntoView(); await settle()`)
	b.do(chromedp.Reload())
	b.expect("open two findings, then reload", "true,true", `await settle(); await settle(); return [finding("S21 ").open, isInView(finding("S21 "))]`)

	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address+"#"+id+"&pair=0,9"))
	b.expect("an unknown pair", "1,true", `await settle(); return [all(".no-pair").length, isInView(finding("4 skills are copies"))]`)
}

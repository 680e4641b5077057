package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/overlap-lint/overlap/corpus/plant"
)

func reportedCatalog() plant.Files {
	long := plant.Words("long", 900) + strings.Repeat("wide ",
		80) + "git branch %s\n%s back up first.\n</script>" + strings.ReplaceAll(oddTitle, "%", "%%")
	steps := ""
	for i := range 40 {
		steps += fmt.Sprintln("    Given step", i)
	}
	files := plant.Files{
		"architecture/SKILL.md":       plant.Skill("a", fmt.Sprintf(long, "-d", "Always")),
		"design/SKILL.md":             plant.Skill("a", fmt.Sprintf(long, "-D", "Never")),
		"p/architecture-map/SKILL.md": plant.Skill("b", plant.Words("other", 60)),
		"q/architecture-map/SKILL.md": plant.Skill("b", plant.Words("map", 60)+"Left."),
		"r/architecture-map/SKILL.md": plant.Skill("b", plant.Words("map", 60)+"Right."),
		"design/scripts/own.sh":       "true\n",
		"design/notes.txt":            "new",
		"architecture/notes.txt":      "old",
		"r/architecture-map/x.txt":    "",
		"tect/SKILL.md":               plant.Skill("d", plant.Words("alone", 60)),
		"many/twin-120/SKILL.md":      "---\nname: declared-twin\ndescription: c\n---\n" + plant.Words("twin", 40),
		"x/a.feature":                 "Feature: F\n  Background:\n    Given a guest\n  Scenario: Paying\n" + steps + "  Scenario: Next\n    Given more",
		"y/a.feature":                 "Feature: F\n  Background:\n    Given a member\n  Scenario: Buying\n" + steps,
	}
	for i := range 120 {
		files[fmt.Sprintf("many/twin-%03d/SKILL.md", i)] = plant.Skill("c", plant.Words("twin", 40))
	}
	for i := range 40 {
		for _, node := range []string{"m", "n"} {
			files[fmt.Sprintf("%s/%d.feature", node, i)] = fmt.Sprintf("Feature: F\nScenario: S%d\n%sGiven only %[1]d",
				i, strings.Repeat(" ", int(node[0]-'m')*4))
		}
	}
	return files
}

// pageHelpers are how a reader uses the page.
const pageHelpers = `
var all = (selector, within = document) => [...within.querySelectorAll(selector)].filter((e) => e.checkVisibility());
var texts = (selector, within) => all(selector, within).map((e) => e.textContent).join("|");
var settle = () => new Promise((done) => setTimeout(done, 50));
var finding = (text) => [...document.querySelectorAll(".finding")].find((e) => e.querySelector("summary").textContent.includes(text));
var unfold = async (text) => { finding(text).open = true; await settle(); return finding(text); };
var search = (text) => { form.text.value = text; form.dispatchEvent(new Event("input")); return all(".finding").length; };
var isInView = (e) => { const at = e.querySelector("summary").getBoundingClientRect(); return e.contains(document.elementFromPoint(at.left + 30, at.top + 5)); };
`

// writePage writes the HTML report of a folder into it, and returns the page's address.
func writePage(t *testing.T, folder, name string, arguments ...string) string {
	t.Helper()
	page := filepath.Join(folder, name)
	if err := os.WriteFile(page, []byte(run(t, folder, append(arguments, "--format", "html")...)), 0o644); err != nil {
		t.Fatal(err)
	}
	return "file://" + page
}

// atEachWidth calls visit with a new tab, for the size of a desktop and for that of a phone.
func atEachWidth(t *testing.T, visit func(tab context.Context, size [2]int64)) {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	need(t, "Chromium", err == nil)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium will not start as root with it.
	}
	ctx, closeBrowser := chromedp.NewExecAllocator(t.Context(), options...)
	defer closeBrowser()
	for _, size := range [][2]int64{{1280, 800}, {390, 800}} {
		tab, closeTab := chromedp.NewContext(ctx)
		visit(tab, size)
		closeTab()
	}
}

// A browser is one tab, at one size.
type browser struct {
	t    *testing.T
	tab  context.Context
	size [2]int64
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.tab, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// ask runs the body of a function in the page, and returns its result as text.
func (b browser) ask(script string) string {
	b.t.Helper()
	got, err := chromedp.Run(b.tab, chromedp.Evaluate[string](pageHelpers+"(async () => {"+script+"})().then(String)", chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatalf("%s: %v", script, err)
	}
	return got
}

func (b browser) expect(what, want, script string) {
	b.t.Helper()
	if got := b.ask(script); got != want {
		b.t.Errorf("%d wide, %s: got %q, want %q", b.size[0], what, got, want)
	}
}

func TestTheHTMLReportInABrowser(t *testing.T) {
	address := writePage(t, onDisk(t, reportedCatalog()), "report.html")
	atEachWidth(t, func(tab context.Context, size [2]int64) { browser{t, tab, size}.visit(address) })
}

func (b browser) visit(address string) {
	do, ask, expect, tab, size := b.do, b.ask, b.expect, b.tab, b.size
	do(chromedp.EmulateViewport(size[0], size[1]), chromedp.Navigate(address))
	expect("findings come first", "true,true", `return [isInView(all(".finding")[0]), all("a, input, summary").indexOf(all("summary")[0]) < 16]`)
	expect("the clean-up drops only the exact copies", "1", `return all("#cleanup .group").length`)
	expect("late and far differences", "-d|Always,-D|Never,2",
		`const f = await unfold("architecture and design"); return [texts("del", f.lastChild.lastChild), texts("ins", f.lastChild.lastChild), all("figcaption :is(.added, .removed)", f.lastChild.lastChild).length]`)
	expect("a fold opens", "true",
		`const f = finding("architecture and design"), rows = all(".row", f).length; all(".fold", f)[0].click(); return all(".row", f).length > rows + 80`)
	expect("the pair that the evidence names", "− only in q/architecture-map/SKILL.md",
		`return texts("figcaption .removed", await unfold("named architecture-map"))`)
	expect("another pair", "− only in p/architecture-map/SKILL.md", `const f = finding("named architecture-map"), pick = all("select", f)[0];
		pick.value = 0; pick.dispatchEvent(new Event("change")); return texts("figcaption .removed", f)`)
	expect("whole scenarios with their Backgrounds", "guest|Paying,true,false,true",
		`const f = await unfold("different Backgrounds"), shown = texts(".row", f);
		return [texts("del", f), shown.includes("step 39"), shown.includes("Next"), texts("summary", f).includes("Paying · x/a.feature:4")]`)
	expect("scenarios side by side", "true,0,left: m/7.feature:2|right: n/7.feature:2",
		`const f = await unfold("S7 "), [a, b] = all(".cell", f).map((e) => e.getBoundingClientRect());
		return [a.top === b.top && a.right <= b.left, all(".diff :is(.added, .removed)", f).length, texts("figcaption span", f)]`)
	expect("bundled files, and no keeper where a drop would lose text", "differs: notes.txt|+ only in design/scripts/own.sh,0",
		`const f = finding("architecture and design"); return [texts(".bundle :is(li.added, summary)", f), all(".keeper", f).length]`)
	expect("the keeper of exact copies", "1", `return all(".keeper", await unfold("skills are copies")).length`)
	expect("the pickers fit", "true",
		`await unfold("skills are copies"); return all("select").length === 4 && all("select").every((e) => e.getBoundingClientRect().right <= innerWidth && e.scrollWidth <= e.clientWidth)`)
	expect("the bar never hides the focus", "true", `const summaries = all(".finding > summary"); summaries.at(-1).focus();
		return summaries.reverse().every((e) => { e.focus(); return isInView(e.parentElement); })`)
	expect("declared and whole names", "1,0", `return [search("declared-twin"), search("tect")]`)
	expect("nothing sticks out", "true", `return document.documentElement.scrollWidth <= innerWidth`)
	expect("search", "true,true,1",
		`const whole = search("architecture"), isOwn = all(".finding").every((f) => f.querySelector(".members").textContent.includes("architecture/"));
		return [whole > 0 && isOwn, search("architect") > whole, search("twin-119")]`)
	expect("a link beats the filters", "true,true,2",
		`const f = finding("S33 "); location.hash = f.querySelector("a.link").hash; await settle(); return [f.open, isInView(f), all(".finding").length]`)
	expect("it asks for nothing, and runs no text", "0,overlap: blocked", `return [performance.getEntriesByType("resource").length, document.title]`)

	link := ask(`search(""); return finding("S17 ").id`)
	ask(`all("[value=exact-duplicate]")[0].click()`)
	do(chromedp.Navigate("about:blank"))
	ask(`setTimeout(() => history.back())`)
	for range 100 {
		if state, _ := chromedp.Run(tab, chromedp.Evaluate[string](`location.protocol + document.readyState`)); state == "file:complete" {
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	expect("after Back", "true", `await settle(); return form.querySelector("[value=exact-duplicate]").checked === (all("[data-rule=exact-duplicate]").length > 1)`)
	do(chromedp.Navigate("about:blank"), chromedp.Navigate(address+"#"+link))
	expect("an address made by hand", "true,true,true",
		`await settle(); const f = finding("S17 "); return [f.open, isInView(f), all(".row", f).length > 0]`)
	ask(`const f = finding("skills are copies"); f.open = false; f.querySelector("summary").click(); await settle(); const pick = all("select", f)[1];
			pick.value = 7; pick.dispatchEvent(new Event("change")); search("twin"); all("[value=note]")[0].click()`)
	do(chromedp.Reload())
	expect("a reload", "true,7,twin,false",
		`await settle(); const f = finding("skills are copies"); return [f.open, all("select", f)[1].value, form.text.value, all("[value=note]")[0].checked]`)
	expect("an unknown address", "0,1",
		`const before = all("#unknown").length; location.hash = "#0123"; await settle(); return [before, all("#unknown").length]`)
}

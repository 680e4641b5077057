package main

import (
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/overlap-lint/overlap/corpus/plant"
)

// visit uses the page as a reader would, and leaves what it saw in the title.
const visit = `<script>
const seen = [document.title];
const count = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility()).length;
const look = () => seen.push(count(".finding"));
const click = (selector) => { document.querySelector(selector).click(); look(); };
look();
click("[value=note]");
click("[value=exact-duplicate]");
seen.push(count(".finding[open] mark"), count(".finding[open] figure"));
click("[value=exact-duplicate]");
click(".tile[data-rule=copy]");
click(".tile[data-rule=copy]");
form.text.value = "n999/";
form.dispatchEvent(new Event("input"));
look();
seen.push(performance.getEntriesByType("resource").length);
document.title = seen.join(" ");
</script>`

func TestTheHTMLReportInABrowser(t *testing.T) {
	chromium, err := exec.LookPath("chromium")
	need(t, "Chromium", err == nil)
	copied := plant.Skill("x", plant.Words("x", 30)+"</pre>"+oddTitle)
	files := plant.Files{"one/SKILL.md": copied, "two/SKILL.md": copied, "x/a.feature": "Feature: F\nScenario: S\nGiven a", "y/a.feature": "Feature: F\nScenario: S\nGiven b"}
	for i := range 1000 {
		text := fmt.Sprintf("Feature: F\nScenario: %s %d\nGiven step %[2]d\n", oddTitle, i)
		files[fmt.Sprint("n", i, "/a.feature")], files[fmt.Sprint("all/", i, ".feature")] = text, text
	}
	folder := onDisk(t, files)
	page := filepath.Join(folder, "report.html")
	if err := os.WriteFile(page, []byte(run(t, folder, "--format", "html")+visit), 0o644); err != nil {
		t.Fatal(err)
	}
	arguments := strings.Fields("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --dump-dom")
	if os.Geteuid() == 0 {
		arguments = append(arguments, "--no-sandbox") // Chromium will not start as root with it.
	}
	dom, err := exec.CommandContext(t.Context(), chromium, append(arguments, "--user-data-dir="+filepath.Join(folder, "profile"), "file://"+page)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	title := regexp.MustCompile(`<title>(.*)</title>`).FindSubmatch(dom)
	if want := "overlap: blocked 1002 1001 1 8 2 1001 1 1001 1 0"; title == nil || html.UnescapeString(string(title[1])) != want {
		t.Errorf("the page saw %q, want %q", title, want)
	}
}

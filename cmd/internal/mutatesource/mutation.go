package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/overlap-lint/overlap/corpus/lists"
)

// A mutation is one change to an expression or a statement. It only adds text before and after the
// original, so several changes can be nested, and all of them compile.
type mutation struct {
	at, end       token.Position
	about         string
	before, after string // the Go text to add; isOn in it is a placeholder for "this mutation is on"
}

const (
	isOn       = "MUTATION_IS_ON"
	noMutation = -1
)

// collect returns the possible mutations of the Go files in targets, which are files or folders. It
// skips tests, *_other.go files, and the folders oracle (reference algorithms for tests), synth and
// sample (test data).
func collect(targets []string) (all []mutation, err error) {
	for _, target := range targets {
		err = errors.Join(err, filepath.WalkDir(target, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
				return err
			case entry.IsDir() && slices.Contains([]string{"oracle", "synth", "sample"}, entry.Name()):
				return filepath.SkipDir
			case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_other.go") || strings.HasSuffix(name, "_test.go"):
				return nil
			}
			mutations, err := mutationsOf(name)
			all = append(all, mutations...)
			return err
		}))
	}
	return all, err
}

// mutationsOf returns every change that can be made to the Go file called name.
func mutationsOf(name string) (mutations []mutation, err error) {
	text, errRead := os.ReadFile(name)
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name, text, parser.SkipObjectResolution)
	if err := cmp.Or(errRead, err); err != nil {
		return nil, err
	}
	textOf := func(node ast.Node) string {
		return string(text[files.Position(node.Pos()).Offset:files.Position(node.End()).Offset])
	}
	add := func(node ast.Node, what, before, after string) {
		about := fmt.Sprintf("%s: %.60q", what, textOf(node))
		mutations = append(mutations, mutation{files.Position(node.Pos()), files.Position(node.End()), about, before, after})
	}
	// negateIf adds a mutation that inverts the condition node whenever the Go expression in the
	// parameter other is true. For example, inverting a < b when a == b turns it into a <= b.
	negateIf := func(node ast.Node, what, other string) { add(node, what, "(("+isOn+" && "+other+") != (", "))") }
	skipEach := func(statements []ast.Stmt) {
		for _, statement := range lists.Filter(statements, hasEffectOnly) {
			add(statement, "skipped", "if !"+isOn+" { ", " }")
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.GenDecl:
			return node.Tok != token.CONST
		case *ast.BlockStmt:
			skipEach(node.List)
		case *ast.CaseClause:
			skipEach(node.Body)
		case *ast.IfStmt:
			add(node.Cond, "never true", "!"+isOn+" && (", ")")
		case *ast.BinaryExpr:
			left, right := "("+textOf(node.X)+")", "("+textOf(node.Y)+")"
			switch node.Op {
			case token.LSS, token.LEQ, token.GTR, token.GEQ:
				negateIf(node, "off by one", left+" == "+right)
				negateIf(node, "negated", "true")
			case token.EQL, token.NEQ:
				negateIf(node, "negated", "true")
			case token.LAND, token.LOR:
				negateIf(node, "&& and || swapped", left+" != "+right)
			default:
			}
		}
		return true
	})
	return mutations, nil
}

// hasEffectOnly reports whether statement can be skipped without breaking compilation: whether it is
// a call (other than of panic), an assignment that declares nothing, or an increment or decrement.
func hasEffectOnly(statement ast.Stmt) bool {
	switch statement := statement.(type) {
	case *ast.ExprStmt:
		call, isCall := statement.X.(*ast.CallExpr)
		return isCall && fmt.Sprint(call.Fun) != "panic"
	case *ast.AssignStmt:
		return statement.Tok != token.DEFINE
	case *ast.IncDecStmt:
		return true
	default:
		return false
	}
}

// mutated returns text, the source of one Go file, with mutations[id] inserted for each id in ids.
// All of those mutations must belong to that file.
func mutated(text string, mutations []mutation, ids []int) string {
	before, after := map[int]string{}, map[int]string{} // by offset
	// Of the mutations that start at the same offset, the longer comes first, so that its added text
	// encloses that of the shorter.
	slices.SortStableFunc(ids, func(a, b int) int {
		return cmp.Or(mutations[a].at.Offset-mutations[b].at.Offset, mutations[b].end.Offset-mutations[a].end.Offset)
	})
	for _, id := range ids {
		m := mutations[id]
		before[m.at.Offset] += strings.ReplaceAll(m.before, isOn, fmt.Sprintf("(chosenMutation == %d)", id))
		after[m.end.Offset] = m.after + after[m.end.Offset]
	}
	var result strings.Builder
	for offset := range len(text) {
		result.WriteString(after[offset] + before[offset] + text[offset:offset+1])
	}
	return result.String()
}

// A program is overlap with many mutations compiled in. Its files are in a scratch folder.
type program struct{ scratch string }

func (p program) overlay() string { return filepath.Join(p.scratch, "overlay.json") }
func (p program) binary() string  { return filepath.Join(p.scratch, "overlap") }

// choice returns the path of the file that holds the number of the mutation to turn on. An
// environment variable would not reach test scripts, which clear the environment.
func (p program) choice() string { return filepath.Join(p.scratch, "choice") }

// choiceReader is the template of a Go file that is added to each mutated package. At start-up it
// reads the number of the mutation to turn on.
const choiceReader = `package %s
import ("os"; "strconv")
var chosenMutation = func() int {
	text, _ := os.ReadFile(%q)
	id, _ := strconv.Atoi(string(text))
	return id
}()
`

func (p program) build(ctx context.Context, mutations []mutation) (err error) {
	replacements := map[string]string{}
	replace := func(name, text string) {
		absolute, errName := filepath.Abs(name)
		replacements[absolute] = filepath.Join(p.scratch, strings.ReplaceAll(filepath.ToSlash(name), "/", "_"))
		err = errors.Join(err, errName, os.WriteFile(replacements[absolute], []byte(text), 0o600))
	}
	for _, ids := range lists.GroupBy(lists.Range(len(mutations)), func(id int) string { return mutations[id].at.Filename }) {
		name := mutations[ids[0]].at.Filename
		text, errRead := os.ReadFile(name)
		header, errParse := parser.ParseFile(token.NewFileSet(), name, text, parser.PackageClauseOnly)
		if errRead != nil || errParse != nil {
			return errors.Join(errRead, errParse)
		}
		replace(name, mutated(string(text), mutations, ids))
		replace(filepath.Join(filepath.Dir(name), "chosenmutation.go"), fmt.Sprintf(choiceReader, header.Name.Name, p.choice()))
	}
	description, errJSON := json.Marshal(map[string]map[string]string{"Replace": replacements})
	if err := errors.Join(err, errJSON, os.WriteFile(p.overlay(), description, 0o600)); err != nil {
		return err
	}
	if output, err := exec.CommandContext(ctx, "go", "build", "-overlay", p.overlay(), "-o", p.binary(), "./cmd/overlap").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	// go build silently ignores -overlay entries whose paths are wrong. Only the added files contain
	// the path p.choice(), so finding it in the binary shows that the overlay was applied.
	if binary, err := os.ReadFile(p.binary()); !bytes.Contains(binary, []byte(p.choice())) {
		return errors.Join(err, errors.New("no change was compiled into the command"))
	}
	return nil
}

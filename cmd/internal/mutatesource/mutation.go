package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
)

// A mutation replaces one operator or word of a function, or takes out a statement or a branch.
type mutation struct {
	at       token.Position
	from, to string
	in       *function
}

// A function is a top-level function or function literal.
type function struct {
	file          sourceFile
	brace         token.Position // the opening brace of its body
	results, body string
}

func (m mutation) String() string { return fmt.Sprintf("%s: %.60q -> %.20q", m.at, m.from, m.to) }

func (m mutation) swapsWord() bool { return opposites[m.from] != "" && opposites[m.from] == m.to }

func (m mutation) folder() string { return "./" + filepath.ToSlash(filepath.Dir(m.at.Filename)) }

func (m mutation) changedBody() string {
	at := m.at.Offset - m.in.brace.Offset
	return m.in.body[:at] + m.to + m.in.body[at+len(m.from):]
}

// replacements maps each comparison operator to its off-by-one variant and its negation.
var replacements = map[token.Token]string{
	token.LSS: "<= >=", token.LEQ: "< >", token.GTR: ">= <=", token.GEQ: "> <", token.EQL: "!=", token.NEQ: "==",
	token.LAND: "||", token.LOR: "&&", token.ADD: "-", token.SUB: "+", token.MUL: "/", token.QUO: "*",
	token.INC: "--", token.DEC: "++", token.ADD_ASSIGN: "-=", token.SUB_ASSIGN: "+=",
}

var opposites = map[string]string{
	"true": "false", "false": "true", "min": "max", "max": "min", "break": "continue", "continue": "break", "0": "1", "1": "0",
}

type sourceFile struct {
	files             *token.FileSet
	text, packageName string
}

func (s sourceFile) textOf(node ast.Node) string {
	return s.text[s.files.Position(node.Pos()).Offset:s.files.Position(node.End()).Offset]
}

func mutationsOf(name string) (mutations []mutation, err error) {
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name, text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	source := sourceFile{files, string(text), file.Name.Name}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			mutations = append(mutations, source.mutationsIn(node.Type, node.Body)...)
		case *ast.FuncLit:
			mutations = append(mutations, source.mutationsIn(node.Type, node.Body)...)
		default:
			return true
		}
		return false
	})
	return mutations, nil
}

func (s sourceFile) mutationsIn(signature *ast.FuncType, body *ast.BlockStmt) (mutations []mutation) {
	in := &function{file: s, brace: s.files.Position(body.Lbrace), body: s.textOf(body)}
	if signature.Results != nil {
		in.results = s.textOf(signature.Results)
	}
	add := func(at token.Pos, from, to string) {
		mutations = append(mutations, mutation{s.files.Position(at), from, to, in})
	}
	replace := func(at token.Pos, operator token.Token) {
		for to := range strings.FieldsSeq(replacements[operator]) {
			add(at, operator.String(), to)
		}
	}
	// Dead code still uses its variables, so these compile.
	disable := func(statements []ast.Stmt) {
		for _, statement := range statements {
			if hasEffectOnly(statement) {
				add(statement.Pos(), s.textOf(statement), "if false { "+s.textOf(statement)+" }")
			}
		}
	}
	ast.Inspect(body, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			disable(node.List)
		case *ast.CaseClause:
			disable(node.Body)
		case *ast.IfStmt:
			add(node.Cond.Pos(), s.textOf(node.Cond), "false && ("+s.textOf(node.Cond)+")")
		case *ast.BinaryExpr:
			replace(node.OpPos, node.Op)
		case *ast.IncDecStmt:
			replace(node.TokPos, node.Tok)
		case *ast.AssignStmt:
			replace(node.TokPos, node.Tok)
		case *ast.Ident, *ast.BasicLit, *ast.BranchStmt:
			if word := s.textOf(node); opposites[word] != "" {
				add(node.Pos(), word, opposites[word])
			}
		case *ast.UnaryExpr:
			if node.Op == token.NOT {
				add(node.OpPos, "!", "")
			}
		}
		return true
	})
	return mutations
}

// hasEffectOnly reports whether a statement is a call or an assignment that declares nothing.
func hasEffectOnly(statement ast.Stmt) bool {
	switch statement := statement.(type) {
	case *ast.ExprStmt:
		return true
	case *ast.AssignStmt:
		return statement.Tok == token.ASSIGN
	default:
		return false
	}
}

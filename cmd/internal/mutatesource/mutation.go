package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"slices"
	"strings"
)

// A mutation replaces one operator of one file, or takes out a statement or a branch.
type mutation struct {
	at       token.Position
	from, to string
}

func (m mutation) String() string { return fmt.Sprintf("%s: %.60q -> %.20q", m.at, m.from, m.to) }

func (m mutation) apply(source []byte) []byte {
	return slices.Concat(source[:m.at.Offset], []byte(m.to), source[m.at.Offset+len(m.from):])
}

// replacements has, for each comparison, its boundary and its negation.
var replacements = map[token.Token]string{
	token.LSS: "<= >=", token.LEQ: "< >", token.GTR: ">= <=", token.GEQ: "> <", token.EQL: "!=", token.NEQ: "==",
	token.LAND: "||", token.LOR: "&&", token.ADD: "-", token.SUB: "+", token.MUL: "/", token.QUO: "*",
	token.INC: "--", token.DEC: "++", token.ADD_ASSIGN: "-=", token.SUB_ASSIGN: "+=",
}

func mutationsOf(name string) (mutations []mutation, err error) {
	source, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	replace := func(at token.Pos, operator token.Token) {
		for to := range strings.FieldsSeq(replacements[operator]) {
			mutations = append(mutations, mutation{files.Position(at), operator.String(), to})
		}
	}
	text := func(node ast.Node) string {
		return string(source[files.Position(node.Pos()).Offset:files.Position(node.End()).Offset])
	}
	// Dead code still uses its variables, so these compile.
	disable := func(statements []ast.Stmt) {
		for _, statement := range statements {
			if hasEffectOnly(statement) {
				mutations = append(mutations, mutation{files.Position(statement.Pos()), text(statement), "if false { " + text(statement) + " }"})
			}
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BlockStmt:
			disable(node.List)
		case *ast.CaseClause:
			disable(node.Body)
		case *ast.IfStmt:
			mutations = append(mutations, mutation{files.Position(node.Cond.Pos()), text(node.Cond), "false && (" + text(node.Cond) + ")"})
		case *ast.BinaryExpr:
			replace(node.OpPos, node.Op)
		case *ast.IncDecStmt:
			replace(node.TokPos, node.Tok)
		case *ast.AssignStmt:
			replace(node.TokPos, node.Tok)
		case *ast.UnaryExpr:
			if node.Op == token.NOT {
				mutations = append(mutations, mutation{files.Position(node.OpPos), "!", ""})
			}
		}
		return true
	})
	return mutations, nil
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

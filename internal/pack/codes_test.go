package pack

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestChecksListEveryCodeThatTheLoaderReports(t *testing.T) {
	reported := codesInSource(t)
	for _, check := range Checks() {
		if !reported[check.Code] {
			t.Errorf("Checks lists %q, which the loader never reports", check.Code)
		}
		delete(reported, check.Code)
	}
	for code := range reported {
		t.Errorf("the loader reports %q, which Checks does not list", code)
	}
}

// codesInSource finds each string that the package passes, returns or assigns as a "code".
func codesInSource(t *testing.T) map[string]bool {
	names, _ := filepath.Glob("*.go")
	var functions []*ast.FuncDecl
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for _, decl := range file.Decls {
			if function, ok := decl.(*ast.FuncDecl); ok {
				functions = append(functions, function)
			}
		}
	}

	codes := map[string]bool{}
	note := func(values []ast.Expr, i int) {
		if i < 0 || i >= len(values) {
			return
		}
		if literal, ok := values[i].(*ast.BasicLit); ok {
			code, _ := strconv.Unquote(literal.Value)
			codes[code] = true
		}
	}
	for _, function := range functions {
		ast.Inspect(function, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.CallExpr:
				for _, callee := range functions {
					if callee.Name.Name == nameOf(n.Fun) && callee.Type.Params.NumFields() == len(n.Args) {
						note(n.Args, indexOfCode(callee.Type.Params))
					}
				}
			case *ast.ReturnStmt:
				note(n.Results, indexOfCode(function.Type.Results))
			case *ast.AssignStmt:
				note(n.Rhs, slices.IndexFunc(n.Lhs, isCode))
			case *ast.KeyValueExpr:
				if isCode(n.Key) {
					note([]ast.Expr{n.Value}, 0)
				}
			}
			return true
		})
	}
	return codes
}

func nameOf(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	}
	return ""
}

func isCode(e ast.Expr) bool { return strings.EqualFold(nameOf(e), "code") }

func indexOfCode(fields *ast.FieldList) int {
	if fields == nil {
		return -1
	}
	var names []ast.Expr
	for _, field := range fields.List {
		for _, name := range field.Names {
			names = append(names, name)
		}
	}
	return slices.IndexFunc(names, isCode)
}

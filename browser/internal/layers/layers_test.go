// Package layers holds no code. Its tests check the layering that browser/doc.go and docs/architecture.md describe.
package layers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/chromiumfishmcp/chromiumfish-mcp/"

// coreFiles make up the lowest layer of package browser.
var coreFiles = strings.Fields(`
	attach consent cookies_scope demonstration presence
	activity address await browser codes config cookies dialog doc document downloads element errors frames
	geometry hosts instance listeners listing login navigations numbering opening page pages progress recorded refs
	offlimits pageworld screencast script shadow storage stream supervision text traffic window
	aims routes exchanges targets
	headers storage_databases storage_session`)

// fileLayers are the prefixes of the other files' names, lowest layer first.
var fileLayers = []string{"event", "input", "action", "read", "lifecycle"}

// layerOf returns the height of a file's layer: 0 for the core, and -1 if its name fits no layer.
func layerOf(path string) int {
	name := strings.TrimSuffix(filepath.Base(path), ".go")
	if slices.Contains(coreFiles, name) {
		return 0
	}
	prefix, _, _ := strings.Cut(name, "_")
	if at := slices.Index(fileLayers, prefix); at >= 0 {
		return at + 1
	}
	return -1
}

// packageLayers lists the module's folders, lowest layer first. A package belongs to the longest folder that holds
// it, and may import from its own layer and those before it.
var packageLayers = [][]string{
	{"persona", "download"},
	{"browser/internal", "browser/js", "browser/guard", "browser/proxy", "browser/reader"},
	{"browser"},
	{"challenge", "browser/crawl", "browser/browsertest"},
	{"tools/internal"},
	{"tools"},
	{"cmd"},
}

// packageLayerOf returns the height of a package's layer, or -1 if it has none.
func packageLayerOf(importPath string) int {
	for folder := strings.TrimPrefix(importPath, module); folder != "."; folder = filepath.Dir(folder) {
		for height, folders := range packageLayers {
			if slices.Contains(folders, filepath.ToSlash(folder)) {
				return height
			}
		}
	}
	return -1
}

// listedPackage is a package as go list describes it.
type listedPackage struct {
	ImportPath, Dir, Export string
	GoFiles, Imports        []string
}

func goList(t *testing.T, args ...string) map[string]listedPackage {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string]listedPackage{}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var listed listedPackage
		if err := decoder.Decode(&listed); err != nil {
			t.Fatal(err)
		}
		packages[listed.ImportPath] = listed
		// go test reuses a result until a file that the test itself has looked at changes.
		for _, name := range append(listed.GoFiles, ".") {
			_, _ = os.Stat(filepath.Join(listed.Dir, name))
		}
	}
	return packages
}

func TestImportsPointDown(t *testing.T) {
	for path, listed := range goList(t, "-json=ImportPath,Dir,GoFiles,Imports", module+"...") {
		if packageLayerOf(path) < 0 {
			t.Errorf("%s is in no layer", path)
		}
		for _, imported := range listed.Imports {
			if strings.HasPrefix(imported, module) && packageLayerOf(imported) > packageLayerOf(path) {
				t.Errorf("%s imports %s, which is in a higher layer", path, imported)
			}
		}
	}
}

func TestBrowserFilesUseOnlyLowerLayers(t *testing.T) {
	packages := goList(t, "-json=ImportPath,Dir,Export,GoFiles", "-export", "-deps", module+"browser")
	browser := packages[module+"browser"]
	sources := map[string]string{}
	for _, name := range browser.GoFiles {
		source, err := os.ReadFile(filepath.Join(browser.Dir, name))
		if err != nil {
			t.Fatal(err)
		}
		sources[name] = string(source)
	}
	openExport := func(path string) (io.ReadCloser, error) { return os.Open(packages[path].Export) }
	for _, violation := range violations(t, sources, openExport) {
		t.Error(violation)
	}
}

func TestViolationsAreFound(t *testing.T) {
	got := violations(t, map[string]string{
		"page.go":    "package p; type page struct{}; func low(p page) { p.click(); _ = shared.field }",
		"event_a.go": "package p; var shared struct{ field int }; func middle() { low(page{}); box[int](0).do() }",
		"action.go":  "package p; func (page) click() { middle() }; type box[T any] int; func (box[T]) do() {}",
		"stray.go":   "package p",
	}, nil)
	want := []string{
		"event_a.go uses box of action.go",
		"event_a.go uses do of action.go",
		"page.go uses click of action.go",
		"page.go uses field of event_a.go",
		"page.go uses shared of event_a.go",
		"stray.go is in no layer",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// violations type-checks a package, and lists the files that fit no layer and the uses of a higher layer's names.
func violations(t *testing.T, sources map[string]string, openExport importer.Lookup) []string {
	t.Helper()
	found := map[string]bool{}
	positions := token.NewFileSet()
	var files []*ast.File
	for name, source := range sources {
		file, err := parser.ParseFile(positions, name, source, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
		if layerOf(name) < 0 {
			found[name+" is in no layer"] = true
		}
	}
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: importer.ForCompiler(positions, "gc", openExport)}
	checked, err := config.Check("checked", positions, files, info)
	if err != nil {
		t.Fatal(err)
	}
	for use, object := range info.Uses {
		if object.Pkg() != checked {
			continue
		}
		user := positions.Position(use.Pos()).Filename
		home := positions.Position(object.Pos()).Filename
		if layerOf(user) >= 0 && layerOf(home) > layerOf(user) {
			found[fmt.Sprintf("%s uses %s of %s", user, object.Name(), home)] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}

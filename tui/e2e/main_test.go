// Package e2e holds the end-to-end tests, which build the real binary and drive it over SSH on loopback.
package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
)

// moduleRoot is relative to this package's directory, in which the tests run.
const moduleRoot = "../../"

// TestMain builds the binary once, adds its directory to PATH, and runs the tests.
func TestMain(m *testing.M) {
	if err := buildBinaryAndRunTests(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// buildBinaryAndRunTests builds the binary into a temporary directory and runs the tests. The testing package exits
// with their status when TestMain returns.
func buildBinaryAndRunTests(m *testing.M) error {
	binDirectory, err := os.MkdirTemp("", "infection-e2e")
	if err != nil {
		return err
	}
	defer os.RemoveAll(binDirectory)
	raceFlag := fmt.Sprint("-race=", isRaceEnabled())
	if _, err := runGoTool("build", raceFlag, "-buildvcs=false", "-o", binDirectory, "."); err != nil {
		return err
	}
	if err := os.Setenv("PATH", binDirectory+string(filepath.ListSeparator)+os.Getenv("PATH")); err != nil {
		return err
	}
	m.Run()
	return nil
}

// isRaceEnabled reports whether the test binary was built with -race.
func isRaceEnabled() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// runGoTool runs the go command in moduleRoot, and returns its standard output.
func runGoTool(args ...string) (string, error) {
	var stderr strings.Builder
	command := exec.Command("go", args...)
	command.Dir = moduleRoot
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, stderr.String())
	}
	return string(stdout), nil
}

// sourceListTemplate makes go list print the directory, go.mod and embedded files of each package of this module.
const sourceListTemplate = `{{if and .Module .Module.Main}}{{.Dir}}
{{.Module.GoMod}}
{{range .EmbedFiles}}{{$.Dir}}/{{.}}
{{end}}{{end}}`

// registerServerSources makes the binary's sources inputs of Go's test cache, which would otherwise report a stale pass
// after a change to code that the tests do not link. The cache tracks each file that a test opens, and the size and
// modification time of each entry of an opened directory. It tracks nothing before m.Run, so every test that runs the
// binary calls this.
var registerServerSources = sync.OnceValue(func() error {
	paths, err := runGoTool("list", "-deps", "-f", sourceListTemplate, ".")
	if err != nil {
		return err
	}
	for path := range strings.FieldsFuncSeq(paths, func(r rune) bool { return r == '\n' }) {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		file.Close()
	}
	return nil
})

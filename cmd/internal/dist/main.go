// Command dist builds the release archives and their checksums. It is a Go
// program so that making a release needs no zip, tar or sha256sum.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

var platforms = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: dist FOLDER VERSION")
	}
	if err := release(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func release(folder, version string) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	var checksums bytes.Buffer
	for _, platform := range platforms {
		system, architecture, _ := strings.Cut(platform, "/")
		name := fmt.Sprintf("overlap_%s_%s_%s", strings.ReplaceAll(version, "/", "-"), system, architecture)
		program, suffix, pack := "overlap", ".tar.gz", packTar
		if system == "windows" {
			program, suffix, pack = "overlap.exe", ".zip", packZip
		}
		built := filepath.Join(folder, program)
		build := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w -X main.version="+version, "-o", built, "./cmd/overlap")
		build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+architecture), os.Stderr
		if err := build.Run(); err != nil {
			return fmt.Errorf("building for %s: %w", platform, err)
		}
		binary, errBinary := os.ReadFile(built)
		readme, errReadme := os.ReadFile("README.md")
		archive, errPack := pack([]member{{program, 0o755, binary}, {"README.md", 0o644, readme}})
		if err := errors.Join(errBinary, errReadme, errPack, os.Remove(built),
			os.WriteFile(filepath.Join(folder, name+suffix), archive, 0o644)); err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(archive), name+suffix)
	}
	fmt.Print(checksums.String())
	return os.WriteFile(filepath.Join(folder, "checksums.txt"), checksums.Bytes(), 0o644)
}

// A member has no time, so that equal source gives equal archives.
type member struct {
	name string
	mode int64
	data []byte
}

func packTar(members []member) ([]byte, error) {
	var out bytes.Buffer
	compressor := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressor)
	for _, m := range members {
		if err := archive.WriteHeader(&tar.Header{Name: m.name, Mode: m.mode, Size: int64(len(m.data))}); err != nil {
			return nil, err
		}
		if _, err := archive.Write(m.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressor.Close())
	return out.Bytes(), err
}

// zipEpoch is the earliest date that a zip file can hold.
var zipEpoch = time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC)

func packZip(members []member) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, m := range members {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: m.name, Method: zip.Deflate, Modified: zipEpoch})
		if err == nil {
			_, err = file.Write(m.data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

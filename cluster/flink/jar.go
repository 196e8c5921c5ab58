package flink

import (
	"archive/zip"
	_ "embed"
	"io"
)

//go:generate javac -proc:none --release 11 -g:none -cp $FLINK_HOME/lib/* runner/Runner.java

//go:embed runner/Runner.class
var runnerClass string

// writeJar packs the runner, which hands its arguments to Flink as SQL statements.
func writeJar(out io.Writer) error {
	jar := zip.NewWriter(out)
	for _, entry := range [...]struct{ name, content string }{
		{"META-INF/MANIFEST.MF", "Manifest-Version: 1.0\nMain-Class: Runner\n"},
		{"Runner.class", runnerClass},
	} {
		w, err := jar.Create(entry.name)
		if err != nil {
			return err
		}
		if _, err := io.WriteString(w, entry.content); err != nil {
			return err
		}
	}
	return jar.Close()
}

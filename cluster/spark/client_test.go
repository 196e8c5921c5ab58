package spark

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/dagc/dagc/cluster"
	"github.com/dagc/dagc/cluster/internal/programs"
)

// mock answers as a Connect server does. It hands the statement that writes a sink to insert.
type mock struct {
	version     string
	insert      func(http.ResponseWriter)
	interrupted chan struct{}

	mutex         sync.Mutex
	methods       []string
	authorization string
}

func reply(w http.ResponseWriter, m message) {
	_, _ = w.Write(append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(m))), m...))
}

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	request, _ := io.ReadAll(r.Body)
	method := path.Base(r.URL.Path)
	m.mutex.Lock()
	again := slices.Contains(m.methods, method)
	m.methods, m.authorization = append(m.methods, method), r.Header.Get("Authorization")
	m.mutex.Unlock()
	w.Header().Set("Content-Type", "application/grpc")
	w.Header().Set("Grpc-Status", "0")
	switch {
	case method == "AnalyzePlan":
		reply(w, of(analysisVersion, of(versionText, message(m.version))))
	case method == "FetchErrorDetails":
		reply(w, of(detailsErrors, of(errorMessage, message("outer"))).with(detailsErrors, of(errorMessage, message("disk full\n\tat a.B"))))
	case method == "Interrupt" && !again:
		close(m.interrupted)
	case strings.Contains(string(request), "INSERT OVERWRITE"):
		m.insert(w)
	}
}

// run serves over TLS, unless parameters is empty.
func (m *mock) run(ctx context.Context, t *testing.T, parameters string) error {
	t.Helper()
	server := httptest.NewUnstartedServer(m)
	defer server.Close()
	c, err := NewCluster("sc://"+server.Listener.Addr().String()+parameters, "")
	if err != nil {
		t.Fatal(err)
	}
	server.EnableHTTP2 = true
	if parameters != "" {
		server.StartTLS()
		c.transport.TLSClientConfig = server.Client().Transport.(*http.Transport).TLSClientConfig
	} else {
		server.Config.Protocols = c.transport.Protocols
		server.Start()
	}
	p, _ := programs.Compile(t, programs.Joined, nil)
	_, err = cluster.Run(ctx, c, p, cluster.Options{})
	return err
}

func TestFailureGivesItsRootCauseAndNoToken(t *testing.T) {
	m := &mock{version: "4.1.2", insert: func(w http.ResponseWriter) {
		details := of(statusDetails, of(anyValue, of(infoMetadata, of(mapKey, message("errorId")).with(mapValue, message("7")))))
		w.Header().Set("Grpc-Status", "13")
		w.Header().Set("Grpc-Message", "No write for s3cret.%0AMore")
		w.Header().Set("Grpc-Status-Details-Bin", base64.RawStdEncoding.EncodeToString(details))
	}}
	err := m.run(t.Context(), t, "/;use_ssl=true;token=s3cret")
	if err == nil || err.Error() != "the job failed on Spark: No write for [token]. The cause: disk full" || m.authorization != "Bearer s3cret" {
		t.Errorf("got %v, after sending %q", err, m.authorization)
	}
}

func TestInterruptEndsTheJobAndItsSession(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	m := &mock{version: "4.1.2", interrupted: make(chan struct{})}
	m.insert = func(http.ResponseWriter) {
		interrupt()
		<-m.interrupted
	}
	if err := m.run(ctx, t, ""); !errors.Is(err, context.Canceled) || !slices.Contains(m.methods, "ReleaseSession") {
		t.Errorf("got %v after %v", err, m.methods)
	}
}

func TestServersThatCannotRunTheJob(t *testing.T) {
	for version, want := range map[string]string{"3.5.1": `runs Spark "3.5.1"`, "4.0.0": "this machine has no such folder"} {
		m := &mock{version: version, insert: func(http.ResponseWriter) {}}
		if err := m.run(t.Context(), t, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

// No request is made here.
func TestTokenLeavesThisMachineOnlyOverTLS(t *testing.T) {
	for address, want := range map[string]string{
		"sc://127.0.0.1":                         "http://127.0.0.1:15002",
		"sc://[::1]:7/":                          "http://[::1]:7",
		"sc://localhost:7/;use_ssl=true":         "https://localhost:7",
		"sc://spark.invalid:7":                   "https://spark.invalid:7",
		"sc://localhost.invalid:7/;token=s3cret": "https://localhost.invalid:7",
		"sc://spark.invalid:7/;token=":           "http://spark.invalid:7",
		"sc://spark.invalid/;use_ssl=false":      "not sent without TLS",
		"sc://spark.invalid/;s3cret":             "NAME=VALUE",
		"sc://me:s3cret@spark.invalid":           "must look like",
		"sc://spark.invalid/?token=s3cret":       "must look like",
		"":                                       "must look like",
	} {
		var got string
		if c, err := NewCluster(address, "s3cret"); err != nil {
			got = err.Error()
		} else {
			got = c.base.String()
		}
		if !strings.Contains(got, want) || strings.Contains(got, "s3cret") {
			t.Errorf("%s gives %s", address, got)
		}
	}
}

func TestLiteralsStayText(t *testing.T) {
	if got, want := quote("it's\\; ${a} $b\n"), `'it\'s\\\u003B \u0024{a} $b\u000A'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDamagedRowsAreAnError(t *testing.T) {
	if _, err := readArrowStrings([]byte("\xff\xff\xff\xff\x04\x00\x00\x00\x7f\x00\x00\x00"), 1); err == nil {
		t.Error("got no error")
	}
}

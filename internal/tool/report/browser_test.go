package report

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/ccfg-lang/ccfg-go/internal/testing/testenv"
)

func TestPagesInChromium(t *testing.T) {
	chromium := testenv.Program(t, "chromium")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var err error
		switch r.URL.Path {
		case "/":
			http.ServeFile(w, r, "testdata/inspect.html")
		case "/mutation":
			err = WriteMutation(w, exampleSummary())
		case "/suite":
			err = WriteSuite(w, exampleSuite())
		case "/build":
			err = WriteBuild(w, exampleBuild())
		case "/favicon.ico":
		default:
			t.Errorf("a page loads %s", r.URL)
		}
		if err != nil {
			t.Error(err)
		}
	}))
	defer server.Close()

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--user-data-dir=" + t.TempDir(), "--dump-dom", server.URL,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, chromium, args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	_, result, _ := strings.Cut(string(dom), `<pre id="result">`)
	result, _, _ = strings.Cut(result, "</pre>")
	if views := 3 * 2 * 2; strings.Count(result, ": fine\n") != views {
		t.Errorf("want %d views to be fine, got\n%s", views, result)
	}
}

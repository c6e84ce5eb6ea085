package crawl

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strconv"
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/expect"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/browsertest/natstest"
)

// benchQueueVariable makes the test binary a worker on that broker.
const benchQueueVariable = "BENCH_WORKER_QUEUE"

// BenchmarkFleet crawls b.N URLs on 1,000 hosts. The broker and three workers are processes of their own, so the
// memory and the profile are the coordinator's. The workers load nothing, but ask the gate as a browser does.
func BenchmarkFleet(b *testing.B) {
	defer slog.SetLogLoggerLevel(slog.SetLogLoggerLevel(slog.LevelWarn))
	if url := os.Getenv(benchQueueVariable); url != "" {
		expect.NoError(b, workerOf(titled("T"), 32).Run(context.Background(), Queue{URL: url}))
		return
	}
	// The program collects garbage as early as this.
	defer debug.SetGCPercent(debug.SetGCPercent(50))
	q := Queue{URL: natstest.Start(b).URL()}
	for range 3 {
		worker := exec.CommandContext(b.Context(), os.Args[0], "-test.run=NONE", "-test.bench=^BenchmarkFleet$")
		worker.Env = append(os.Environ(), benchQueueVariable+"="+q.URL)
		expect.NoError(b, worker.Start())
		b.Cleanup(func() { _ = worker.Wait() })
	}
	urls := make([]string, b.N)
	for i := range urls {
		urls[i] = fmt.Sprintf("https://shop-%d.test/catalogue/products/item-%d", i%1000, i)
	}
	fleet, err := DialFleet(b.Context(), q, []byte(`{"format":"markdown"}`))
	expect.NoError(b, err)
	defer fleet.Close()

	b.ResetTimer()
	summary, err := Run(b.Context(), fleet, urls, Options{Output: filepath.Join(b.TempDir(), "out.jsonl")})
	b.StopTimer()
	if err != nil || summary.Succeeded != b.N {
		b.Fatalf("%+v, %v", summary, err)
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "URLs/s")
	// Only Linux has this file.
	status, _ := os.ReadFile("/proc/self/status")
	if match := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status); match != nil {
		peak, _ := strconv.ParseFloat(string(match[1]), 64)
		b.ReportMetric(peak/1024, "peak-MiB")
	}
}

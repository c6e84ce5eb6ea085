package browser

import (
	"context"
)

// Progress hears how a long call is going. total is 0 when it is not known.
type Progress func(done, total float64, message string)

type progressKey struct{}

// WithProgress makes calls under ctx report to p.
func WithProgress(ctx context.Context, p Progress) context.Context {
	return context.WithValue(ctx, progressKey{}, p)
}

// ReportProgress tells the Progress of ctx, if it has one.
func ReportProgress(ctx context.Context, done, total float64, message string) {
	if report, ok := ctx.Value(progressKey{}).(Progress); ok {
		report(done, total, message)
	}
}

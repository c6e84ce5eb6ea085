package effect

import (
	"runtime"
	"testing"
	"weak"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
)

func TestALogForgetsPagesThatNobodyHolds(t *testing.T) {
	var log Log
	open := new(browser.Page)
	log.Done(open, []browser.RequestInfo{{Index: 7}})
	log.Done(new(browser.Page), []browser.RequestInfo{{Index: 1}})
	runtime.GC()
	log.Done(open, nil)
	if len(log.marks) != 1 || log.marks[weak.Make(open)].last != 7 {
		t.Errorf("the marks are %v", log.marks)
	}
}

package main

import (
	"testing"

	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/toolstest"
)

func TestMain(m *testing.M) { toolstest.Main(m, nil) }

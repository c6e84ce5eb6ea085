package tools

import (
	"context"

	"github.com/mark3labs/mcp-go/mcp"
)

func (s *Server) addResources() {
	for _, r := range []struct {
		name, about string
		value       func(context.Context) any
	}{
		{"status", "The engine, versions, persona and policy.", func(context.Context) any { return s.status() }},
		{"pages", "The open pages.", func(ctx context.Context) any { return s.browser.List(ctx) }},
		{"downloads", "The downloaded files.", func(context.Context) any { return object{"downloads": s.browser.Downloads()} }},
	} {
		const jsonType = "application/json"
		uri := "chromiumfish://" + r.name
		s.mcp.AddResource(mcp.NewResource(uri, r.name, mcp.WithResourceDescription(r.about), mcp.WithMIMEType(jsonType)),
			func(ctx context.Context, _ mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
				return []mcp.ResourceContents{mcp.TextResourceContents{URI: uri, MIMEType: jsonType, Text: string(s.mask.json(merge(r.value(ctx))))}}, nil
			})
	}
}

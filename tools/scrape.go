package tools

import (
	"context"
	"fmt"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/crawl"
	"github.com/chromiumfishmcp/chromiumfish-mcp/browser/reader"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/schema"
)

// Scrape says what to crawl and what to keep of each page.
type Scrape struct {
	URLs    []string
	Options crawl.Options
	// Format and MainOnly are as for read_page. Recipe, if set, is JSON with extract's arguments and replaces them.
	Format   string
	MainOnly bool
	Recipe   []byte
}

// Scrape crawls with no model, under the server's guards.
func (s *Server) Scrape(ctx context.Context, job Scrape) (crawl.Summary, error) {
	defer s.idle.busy()()
	format, err := reader.ParseFormat(job.Format)
	if err != nil {
		return crawl.Summary{}, err
	}
	v := &visitor{server: s, format: formatArguments{string(format), job.MainOnly}, links: job.Options.Follow}
	if job.Recipe != nil {
		if v.recipe, err = parseRecipe(job.Recipe); err != nil {
			return crawl.Summary{}, fmt.Errorf("the recipe is not valid: %w", err)
		}
	}
	defer v.close()
	job.Options.Hosts = s.config.Browser.Hosts
	return crawl.Run(ctx, v, job.URLs, job.Options)
}

func parseRecipe(data []byte) (*browser.Recipe, error) {
	var given object
	if err := decodeUserJSON(data, &given); err != nil {
		return nil, err
	}
	shape := schema.Of[extractArguments]()
	if err := shape.RefuseUnknown("", given); err != nil {
		return nil, err
	}
	arguments, err := shape.Coerce(given)
	if err != nil {
		return nil, err
	}
	in, err := schema.Decode[recipeArguments](arguments)
	if err != nil {
		return nil, err
	}
	recipe := in.recipe()
	return &recipe, recipe.Check()
}

package tools

import (
	"cmp"
	"context"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/chromiumfishmcp/chromiumfish-mcp/browser"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/streamable"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/toolkit"
	"github.com/chromiumfishmcp/chromiumfish-mcp/tools/internal/watch"
)

func watchTools() []*toolkit.Tool {
	return []*toolkit.Tool{
		toolkit.Define(toolkit.Tool{
			Name: "watch_page",
			About: "Keep watching a page's text in the background. " +
				"A change comes as a notification, and as a notice in the next result.",
			Effect: toolkit.Changes,
			Mode:   toolkit.Read,
			Flag:   toolkit.FlagAutomation,
			Page:   toolkit.HoldsPage,
			Uses:   reloadsOfWatch,
		}, watchPage),

		toolkit.Define(toolkit.Tool{
			Name:   "list_watches",
			About:  "List the running watches, and whether each can see its page.",
			Effect: toolkit.Reads,
			Mode:   toolkit.Read,
			Flag:   toolkit.FlagAutomation,
		}, listWatches),

		toolkit.Define(toolkit.Tool{
			Name:   "unwatch",
			About:  "End a watch.",
			Effect: toolkit.Repeatable,
			Mode:   toolkit.Read,
			Flag:   toolkit.FlagAutomation,
		}, unwatch),
	}
}

type watchArguments struct {
	Selector      string `json:"selector,omitempty" range:"0,2000" about:"Default: the whole page"`
	Text          string `json:"text,omitempty" range:"0,1000" about:"Tell only when this text appears or goes"`
	ReloadEveryMs int    `json:"reloadEveryMs,omitempty" range:"1000,86400000" about:"A reload makes refs stale"`
	onPage
}

// reloadsOfWatch lets --confirm know a watch that reloads as a reload.
func reloadsOfWatch(c *toolkit.Call) []toolkit.Step {
	if c.Arguments["reloadEveryMs"] == nil {
		return nil
	}
	return []toolkit.Step{{Tool: "reload", Arguments: c.Arguments}}
}

func watchPage(c *toolkit.Call, in watchArguments) (any, error) {
	if c.Tab != nil {
		return nil, browser.Errorf(browser.CodeInvalidArgument, "a watch can't be a recipe's step. Start it by itself")
	}
	if err := c.Page.CheckReload(); err != nil && in.ReloadEveryMs != 0 {
		return nil, browser.Errorf(browser.CodeInvalidArgument,
			"this page can't be reloaded, since %w. Leave reloadEveryMs out, or load the page with %s first",
			err, browser.ToolName("navigate"))
	}
	spec := watch.Spec{Selector: in.Selector, Text: in.Text, ReloadEveryMs: in.ReloadEveryMs}
	info, err := c.Session.Watches.Start(c.Ctx, c.Page, spec, eventSender(c))
	if err != nil {
		return nil, err
	}
	c.Aftermath = fmt.Sprintf("It started %s.", info.WatchID)
	reply := toolkit.Completed(object{})
	reply.Fields = append(reply.Fields, info)
	if idle := c.Session.Config.IdleTimeout; idle > 0 {
		note := fmt.Sprintf("The watch ends with the browser after %v without a call (--idle-timeout).", idle)
		reply.Fields = append(reply.Fields, object{"note": note})
	}
	return reply, nil
}

func listWatches(c *toolkit.Call, _ nothing) (any, error) {
	return object{"watches": c.Session.Watches.List()}, nil
}

type unwatchArguments struct {
	WatchID string `json:"watchId"`
}

func unwatch(c *toolkit.Call, in unwatchArguments) (any, error) {
	if !c.Session.Watches.Stop(in.WatchID) {
		return nil, browser.Errorf(browser.CodeInvalidArgument,
			"there is no watch %.60q; it may have ended. %s shows the running ones",
			in.WatchID, browser.ToolName("list_watches"))
	}
	return toolkit.Completed(object{"watchId": in.WatchID}), nil
}

// eventSender returns what sends a watch's events as log messages. They go only to the client that made the call,
// which is thereby known to be allowed in the session.
func eventSender(c *toolkit.Call) func(watch.Event) {
	client, hasClient := server.ClientSessionFromContext(c.Ctx).(server.SessionWithLogging)
	if !hasClient {
		return func(watch.Event) {}
	}
	outbox, isHTTP := streamable.Outbox(c.Ctx)
	if !isHTTP {
		outbox = client.NotificationChannel()
	}
	least := client.GetLogLevel
	if info := server.RequestProtocolInfoFromContext(c.Ctx); info != nil && info.Modern {
		least = func() mcp.LoggingLevel { return cmp.Or(info.LogLevel, mcp.LoggingLevelInfo) }
	}
	sessionName := c.Session.Config.Name
	return func(event watch.Event) {
		level := mcp.LoggingLevelWarning
		if event.Kind == "changed" || event.Kind == "resumed" {
			level = mcp.LoggingLevelNotice
		}
		if !level.ShouldSendTo(least()) {
			return
		}
		data := struct {
			watch.Event
			Session string `json:"session,omitempty"`
		}{event, sessionName}
		message := mcp.JSONRPCNotification{JSONRPC: mcp.JSONRPC_VERSION}
		message.Method = "notifications/message"
		message.Params.AdditionalFields = object{"level": level, "logger": "watch", "data": data}
		select {
		case outbox <- message:
		default:
			// A client that does not listen learns of it from the notice.
		}
	}
}

// offersWatches says whether the server has anything to send outside a call.
func (s *Server) offersWatches() bool { return s.position("watch_page") >= 0 }

// lowerLogLevel lets a client hear of watches until it sets a level of its own. mcp-go starts each at error.
func lowerLogLevel(ctx context.Context, _ any, _ *mcp.InitializeRequest, _ *mcp.InitializeResult) {
	if client, ok := server.ClientSessionFromContext(ctx).(server.SessionWithLogging); ok {
		client.SetLogLevel(mcp.LoggingLevelInfo)
	}
}

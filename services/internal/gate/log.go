package gate

import (
	"context"
	"log/slog"
	"time"
)

func (g *Gate) logCall(ctx context.Context, c *call, o outcome, cause error) {
	level := slog.LevelDebug
	if o.faulty {
		level = slog.LevelError
	}
	if !g.options.Log.Enabled(ctx, level) {
		return
	}
	attrs := []slog.Attr{slog.String("procedure", c.procedure.name), slog.Duration("duration", time.Since(c.start))}
	switch session := c.who.Session; {
	case session == nil:
	case session.Staff != nil:
		attrs = append(attrs, slog.String("staff", session.Staff.ID.String()))
	default:
		attrs = append(attrs, slog.String("account", session.Account.String()))
	}
	if c.span != nil && c.span.SpanContext().IsSampled() {
		attrs = append(attrs, slog.String("trace_id", c.span.SpanContext().TraceID().String()))
	}
	if cause != nil {
		attrs = append(attrs, slog.String("reason", o.reason), slog.Any("error", cause))
	}
	g.options.Log.LogAttrs(ctx, level, "call", attrs...)
}

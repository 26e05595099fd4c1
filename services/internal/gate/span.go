package gate

import (
	"context"
	"net/http"
	"strings"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
)

func (g *Gate) startSpan(ctx context.Context, p *procedure, header http.Header) trace.Span {
	ctx = propagation.TraceContext{}.Extract(ctx, propagation.HeaderCarrier(header))
	_, span := g.tracer.Start(ctx, p.name[1:], trace.WithSpanKind(trace.SpanKindServer))
	return span
}

// endSpan records nothing of the caller or the request, so that there is nothing to erase from a collector.
func endSpan(c *call, o outcome) {
	defer c.span.End()
	if !c.span.IsRecording() {
		return
	}
	c.span.SetAttributes(
		attribute.String("rpc.system.name", "connectrpc"),
		attribute.String("rpc.method", strings.TrimPrefix(c.procedure.name, "/")),
		attribute.String("rpc.response.status_code", o.code()),
	)
	if o.sent != nil {
		c.span.SetAttributes(attribute.String("waystone.reason", o.reason))
	}
	if o.faulty {
		c.span.SetStatus(codes.Error, o.reason)
	}
}

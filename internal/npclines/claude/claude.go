// Package claude asks Anthropic's Messages API for NPCs' lines.
package claude

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"

	"github.com/waystone-games/waystone/internal/npclines"
)

const (
	// DefaultModel is the current Haiku.
	DefaultModel = "claude-haiku-5-5"
	// maxTokens leaves room for the thinking that may come before the lines.
	maxTokens = 4096
)

// Options says whom to ask. Only Key is required.
type Options struct{ Key, Model, BaseURL string }

type model struct {
	client anthropic.Client
	name   string
	// redact takes the key out of whatever the other end says.
	redact func(string) string
}

// New reads no credentials but those given. The SDK does the retrying.
func New(o Options) npclines.Model {
	// A redirect would take the key's header along to any host.
	direct := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	options := []option.RequestOption{option.WithoutEnvironmentDefaults(), option.WithAPIKey(o.Key), option.WithHTTPClient(direct)}
	if o.BaseURL != "" {
		options = append(options, option.WithBaseURL(o.BaseURL))
	}
	return model{anthropic.NewClient(options...), cmp.Or(o.Model, DefaultModel), strings.NewReplacer(o.Key, "[key]").Replace}
}

func (m model) Name() string { return m.name }

func (m model) Ask(ctx context.Context, prompt string) (string, error) {
	reply, err := m.client.Messages.New(ctx, anthropic.MessageNewParams{
		Model: m.name, MaxTokens: maxTokens,
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(prompt))},
	})
	switch {
	case err != nil:
		return "", m.explain(err)
	case reply == nil || reply.StopReason == "":
		return "", errors.New("the service's answer is not a message")
	case reply.StopReason == anthropic.StopReasonRefusal:
		return "", errors.New("the model declined to write them")
	case reply.StopReason != anthropic.StopReasonEndTurn:
		return "", fmt.Errorf("%w: it stopped at %.40q", npclines.ErrBadReply, m.redact(string(reply.StopReason)))
	}
	var text strings.Builder
	for _, block := range reply.Content {
		if block.Type == "text" {
			text.WriteString(block.Text)
		}
	}
	return m.redact(text.String()), nil
}

// explain leaves out the SDK's own text, which has the address and the whole body.
func (m model) explain(err error) error {
	failure, answered := errors.AsType[*anthropic.Error](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return errors.New("the service did not answer in time")
	case !answered:
		return errors.New("the service could not be reached, or its answer could not be read")
	}
	status := strings.TrimSpace(fmt.Sprintf("%d %.40s", failure.StatusCode, m.redact(string(failure.Type()))))
	if failure.RequestID != "" {
		status += fmt.Sprintf(", request %.64s", m.redact(failure.RequestID))
	}
	if failure.StatusCode >= http.StatusUnauthorized && failure.StatusCode <= http.StatusNotFound {
		return fmt.Errorf("%w (%s)", npclines.ErrDenied, status)
	}
	return fmt.Errorf("the service failed (%s)", status)
}

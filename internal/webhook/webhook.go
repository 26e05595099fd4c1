// Package webhook posts messages to other services, signed as the Standard Webhooks specification
// says. It makes one attempt at a time: the store keeps the queue.
package webhook

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"syscall"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// Timeout bounds one attempt.
const Timeout = 15 * time.Second

// AtOnce is how many attempts a server makes at one receiver at a time.
const AtOnce = 16

const (
	secretPrefix = "whsec_"
	// maxReplyBytes of an answer are read and dropped, so that its connection can be used again.
	maxReplyBytes = 64 << 10
)

// NewSecret draws a key to sign with.
func NewSecret() string {
	var key [32]byte
	_, _ = rand.Read(key[:]) // It never fails.
	return secretPrefix + base64.StdEncoding.EncodeToString(key[:])
}

// A Message is what one attempt posts.
type Message struct {
	URL, ID string
	Body    []byte
	// Secrets come from [NewSecret]. Each adds a signature.
	Secrets []string
}

// An Attempt is how a post went. It has a Status or an Error, and never the receiver's words.
type Attempt struct {
	Duration time.Duration
	Status   int
	Error    string
	// RetryAfter is the wait that the receiver asked for, if any.
	RetryAfter time.Duration
}

// Succeeded reports whether the receiver took the message.
func (a Attempt) Succeeded() bool { return a.Status/100 == 2 }

// A Sender is safe for concurrent use.
type Sender struct {
	Guard
	client *http.Client
}

// NewSender returns one that dials only what a guard admits. It uses no proxy and follows no
// redirect, since either would lead round the guard.
func NewSender(guard Guard) *Sender {
	dialer := net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		target, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return guard.CheckAddress(target.Addr())
	}}
	return &Sender{guard, &http.Client{
		Timeout:       Timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext: dialer.DialContext, ForceAttemptHTTP2: true, DisableCompression: true,
			MaxIdleConnsPerHost: AtOnce, IdleConnTimeout: time.Minute, MaxResponseHeaderBytes: maxReplyBytes,
		},
	}}
}

// Send makes one attempt. It signs with the real time, which is what receivers check.
func (s *Sender) Send(ctx context.Context, m Message) (a Attempt) {
	start := time.Now()
	defer func() { a.Duration = time.Since(start) }()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, m.URL, bytes.NewReader(m.Body))
	if err != nil {
		return failure(err)
	}
	signature, err := m.sign(start)
	if err != nil {
		return failure(err)
	}
	req.Header = http.Header{
		"Content-Type": {"application/json"}, "User-Agent": {"Waystone"},
		"Webhook-Id": {m.ID}, "Webhook-Timestamp": {strconv.FormatInt(start.Unix(), 10)}, "Webhook-Signature": {signature},
	}
	reply, err := s.client.Do(req)
	if err != nil {
		return failure(err)
	}
	defer func() { _ = reply.Body.Close() }() // The status is all that counts.
	_, _ = io.CopyN(io.Discard, reply.Body, maxReplyBytes)
	return Attempt{Status: reply.StatusCode, RetryAfter: retryAfter(reply.Header.Get("Retry-After"), start)}
}

func (m Message) sign(at time.Time) (string, error) {
	var signatures []string
	for _, secret := range m.Secrets {
		signer, err := standard.NewWebhook(secret)
		if err != nil {
			return "", err
		}
		signature, err := signer.Sign(m.ID, at, m.Body)
		if err != nil {
			return "", err
		}
		signatures = append(signatures, signature)
	}
	return strings.Join(signatures, " "), nil
}

func retryAfter(header string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(header); err == nil {
		return max(0, at.Sub(now))
	}
	return 0
}

// failure leaves out the URL, whose query may be a secret.
func failure(err error) Attempt {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		if failed.Timeout() {
			return Attempt{Error: fmt.Sprint("no answer within ", Timeout)}
		}
		err = failed.Err
	}
	if strings.Contains(err.Error(), "malformed") { // net/http quotes what it was sent.
		return Attempt{Error: "the answer is not HTTP"}
	}
	return Attempt{Error: strings.ToValidUTF8(fmt.Sprintf("%.200s", err), "?")}
}

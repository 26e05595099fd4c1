package web

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
)

// transport hands a request to the API's handler with no socket between them. It buffers the
// response to a unary call, and pipes that of a server's stream.
type transport struct{ api http.Handler }

func (t transport) RoundTrip(out *http.Request) (*http.Response, error) {
	v := visitOf(out.Context())
	in := out.Clone(valueless{out.Context()})
	in.RemoteAddr, in.RequestURI = v.address, out.URL.RequestURI()
	in.Body = cmp.Or[io.ReadCloser](in.Body, http.NoBody)

	in.Header.Del("Accept-Encoding")
	for _, name := range []string{"X-Forwarded-For", "User-Agent"} {
		in.Header[name] = v.header[name]
	}
	in.Header.Set("Waystone-Client-Version", "latest")
	if v.token != "" {
		in.Header.Set("Authorization", "Bearer "+v.token)
	}
	if v.replayVersion == Present {
		in.Header.Set("Waystone-Replay-Version", "now")
	} else if v.replayVersion > 0 {
		in.Header.Set("Waystone-Replay-Version", strconv.FormatInt(v.replayVersion, 10))
	}
	if v.language != "" {
		in.Header.Set("Accept-Language", v.language)
	}

	if strings.HasPrefix(in.Header.Get("Content-Type"), "application/connect+") {
		return t.stream(in, out), nil
	}
	reply := recorder{header: http.Header{}}
	t.serve(&reply, in)
	return &http.Response{
		StatusCode:    cmp.Or(reply.status, http.StatusOK),
		ProtoMajor:    1,
		ProtoMinor:    1,
		Header:        reply.header,
		Body:          io.NopCloser(&reply.body),
		ContentLength: int64(reply.body.Len()),
		Request:       out,
	}, nil
}

func (t transport) serve(w http.ResponseWriter, in *http.Request) {
	defer func() { _ = in.Body.Close() }() // it is in memory
	t.api.ServeHTTP(w, in)
}

// stream returns once the handler has begun its answer. Closing the body hangs up on it.
func (t transport) stream(in, out *http.Request) *http.Response {
	ctx, hangUp := context.WithCancel(in.Context())
	from, to := io.Pipe()
	context.AfterFunc(ctx, func() { from.CloseWithError(ctx.Err()) })
	reply := &piper{Writer: to, header: http.Header{}, begun: make(chan *http.Response, 1)}
	go func() {
		t.serve(reply, in.WithContext(ctx))
		reply.Flush()
		_ = to.Close() // it never fails
	}()
	response := <-reply.begun
	response.Request, response.Body = out, pipedBody{from, hangUp}
	return response
}

type piper struct {
	io.Writer
	header http.Header
	once   sync.Once
	begun  chan *http.Response
}

func (p *piper) Header() http.Header { return p.header }
func (p *piper) Flush()              { p.WriteHeader(http.StatusOK) }

func (p *piper) WriteHeader(status int) {
	p.once.Do(func() {
		p.begun <- &http.Response{StatusCode: status, ProtoMajor: 1, ProtoMinor: 1, Header: p.header.Clone(), ContentLength: -1}
	})
}

func (p *piper) Write(data []byte) (int, error) {
	p.Flush()
	return p.Writer.Write(data)
}

type pipedBody struct {
	io.Reader
	hangUp context.CancelFunc
}

func (b pipedBody) Close() error {
	b.hangUp()
	return nil
}

// valueless keeps a context's deadline and cancellation and hides its values, so that the API
// knows no more of a call from the console than of one from the network.
type valueless struct{ context.Context }

func (valueless) Value(any) any { return nil }

type recorder struct {
	status int
	header http.Header
	body   bytes.Buffer
}

func (r *recorder) Header() http.Header         { return r.header }
func (r *recorder) WriteHeader(status int)      { r.status = cmp.Or(r.status, status) }
func (r *recorder) Write(p []byte) (int, error) { return r.body.Write(p) }

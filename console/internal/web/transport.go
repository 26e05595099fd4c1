package web

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net/http"
)

// transport hands a request to the API's handler with no socket between them. It buffers the
// response, so it carries unary calls only.
type transport struct{ api http.Handler }

func (t transport) RoundTrip(out *http.Request) (*http.Response, error) {
	v := visitOf(out.Context())
	in := out.Clone(valueless{out.Context()})
	in.RemoteAddr, in.RequestURI = v.address, out.URL.RequestURI()
	in.Body = cmp.Or[io.ReadCloser](in.Body, http.NoBody)
	defer func() { _ = in.Body.Close() }() // it is in memory

	in.Header.Del("Accept-Encoding")
	for _, name := range []string{"X-Forwarded-For", "User-Agent"} {
		in.Header[name] = v.header[name]
	}
	if v.token != "" {
		in.Header.Set("Authorization", "Bearer "+v.token)
	}
	if v.language != "" {
		in.Header.Set("Accept-Language", v.language)
	}

	reply := recorder{header: http.Header{}}
	t.api.ServeHTTP(&reply, in)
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

package load

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"connectrpc.com/connect"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"
)

const (
	callTimeout   = 15 * time.Second
	maxReplyBytes = 8 << 20
	// longestIdle is less than a server or a proxy takes to close a connection that is not used.
	longestIdle = 30 * time.Second
)

// A wire is one player's connection to one server. It makes one call at a time, and fails with a [*connect.Error].
type wire interface {
	// call returns the reply undecoded. It lasts until the next call.
	call(ctx context.Context, procedure, token string, request proto.Message) ([]byte, error)
	close()
}

func dial(server *url.URL, overGRPC bool) (wire, error) {
	secure, port, security := server.Scheme == "https", "80", insecure.NewCredentials()
	if secure {
		port, security = "443", credentials.NewTLS(nil)
	}
	address := net.JoinHostPort(server.Hostname(), cmp.Or(server.Port(), port))
	if !overGRPC {
		return &connectWire{server: server, address: address, secure: secure}, nil
	}
	// Fixed windows spare both sides the pings with which gRPC estimates bandwidth.
	conn, err := grpc.NewClient(address, grpc.WithTransportCredentials(security), grpc.WithStaticStreamWindowSize(1<<20))
	return grpcWire{conn}, err
}

type grpcWire struct{ conn *grpc.ClientConn }

func (w grpcWire) call(ctx context.Context, procedure, token string, request proto.Message) ([]byte, error) {
	ctx, cancel := context.WithTimeout(metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token), callTimeout)
	defer cancel()
	reply := new(emptypb.Empty)
	if failed := status.Convert(w.conn.Invoke(ctx, procedure, request, reply)); failed != nil {
		return nil, connect.NewError(connect.Code(failed.Code()), errors.New(failed.Message()))
	}
	return reply.ProtoReflect().GetUnknown(), nil
}

func (w grpcWire) close() { _ = w.conn.Close() }

// A connectWire speaks Connect on the caller's own goroutine. An [http.Client] would cost the machine that
// makes the load about as much as the calls cost the server.
type connectWire struct {
	server  *url.URL
	address string
	secure  bool

	conn   net.Conn
	reader *bufio.Reader
	buffer bytes.Buffer
	used   time.Time
}

func (w *connectWire) call(ctx context.Context, procedure, token string, request proto.Message) ([]byte, error) {
	code, err := w.post(ctx, procedure, token, request)
	if err != nil {
		w.close()
		return nil, connect.NewError(connect.CodeUnavailable, err)
	}
	var failed struct {
		Code    connect.Code
		Message string
	}
	switch {
	case code == http.StatusOK:
		return w.buffer.Bytes(), nil
	case json.Unmarshal(w.buffer.Bytes(), &failed) != nil || failed.Code == 0:
		return nil, connect.NewError(connect.CodeUnknown, fmt.Errorf("HTTP status %d, with a body that is not Waystone's", code))
	}
	return nil, connect.NewError(failed.Code, errors.New(failed.Message))
}

// post leaves the response's body in the buffer.
func (w *connectWire) post(ctx context.Context, procedure, token string, request proto.Message) (code int, err error) {
	now := time.Now()
	if now.Sub(w.used) > longestIdle {
		w.close()
	}
	w.used = now
	body, err := proto.Marshal(request)
	if err == nil && w.conn == nil {
		err = w.open(ctx)
	}
	if err != nil {
		return 0, err
	}
	w.buffer.Reset()
	fmt.Fprintf(&w.buffer, "POST %s%s HTTP/1.1\r\nHost: %s\r\nUser-Agent: waystone-loadtest\r\nAuthorization: Bearer %s\r\n"+
		"Content-Type: application/proto\r\nConnect-Protocol-Version: 1\r\nContent-Length: %d\r\n\r\n%s",
		w.server.EscapedPath(), procedure, w.server.Host, token, len(body), body)
	_ = w.conn.SetDeadline(now.Add(callTimeout)) // If it is closed, the write says so.
	if _, err := w.buffer.WriteTo(w.conn); err != nil {
		return 0, err
	}
	response, err := http.ReadResponse(w.reader, nil)
	if err != nil {
		return 0, err
	}
	defer func() { _ = response.Body.Close() }()
	if _, err = w.buffer.ReadFrom(io.LimitReader(response.Body, maxReplyBytes)); response.Close {
		w.close()
	}
	return response.StatusCode, err
}

func (w *connectWire) open(ctx context.Context) (err error) {
	dialer := &net.Dialer{Timeout: callTimeout}
	if w.secure {
		w.conn, err = (&tls.Dialer{NetDialer: dialer}).DialContext(ctx, "tcp", w.address)
	} else {
		w.conn, err = dialer.DialContext(ctx, "tcp", w.address)
	}
	w.reader = bufio.NewReader(w.conn)
	return err
}

func (w *connectWire) close() {
	if w.conn != nil {
		_ = w.conn.Close()
		w.conn = nil
	}
}

package coalesce

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net"
	"testing"
)

func TestEveryByteArrivesInOrderBeforeTheClose(t *testing.T) {
	for _, greeting := range []string{"PRI * HTTP/2.0", "GET / HTTP/1.1"} {
		tcp, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = tcp.Close() })
		source := rand.NewChaCha8([32]byte{})
		sent := make([]byte, 1<<20)
		_, _ = source.Read(sent)
		go func() {
			server, err := Listener(tcp).Accept()
			if err != nil {
				return
			}
			_, _ = io.ReadFull(server, make([]byte, len(greeting)))
			for rest, rng := sent, rand.New(source); len(rest) > 0; {
				n, _ := server.Write(rest[:min(len(rest), 1<<rng.IntN(17))])
				rest = rest[max(n, 1):]
			}
			_ = server.Close()
		}()

		client, err := new(net.Dialer).DialContext(t.Context(), "tcp", tcp.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(client, greeting)
		if got, err := io.ReadAll(client); err != nil || !bytes.Equal(got, sent) {
			t.Errorf("after %q, %d of %d bytes arrived: %v", greeting, len(got), len(sent), err)
		}
		_ = client.Close()
	}
}

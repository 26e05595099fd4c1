package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/waystone-games/waystone/services"
)

type networkFlags struct {
	Listen       string            `default:"127.0.0.1:7420" placeholder:"HOST:PORT" help:"The address to serve on (default: ${default})."`
	PublicURL    string            `placeholder:"URL" help:"Where players reach this server, such as https://play.example.com. Links in mail begin with it."`
	TLSCert      string            `name:"tls-cert" placeholder:"FILE" help:"Serve TLS with this PEM certificate chain. It is read again when it changes."`
	TLSKey       string            `name:"tls-key" placeholder:"FILE" help:"That certificate's PEM private key."`
	TrustedProxy []network         `placeholder:"CIDR" help:"Believe the X-Forwarded-For of a proxy at this address or in this range. May be repeated."`
	CORSOrigin   []services.Origin `name:"cors-origin" placeholder:"ORIGIN" help:"Let the pages of an origin, such as https://game.example.com, call the API. May be repeated."`
	WebhookAllow []network         `placeholder:"CIDR" help:"A private or loopback address or range that webhooks may reach, such as 127.0.0.1 or 10.2.0.0/16. May be repeated."`
}

func (f networkFlags) Validate() error {
	if (f.TLSCert == "") != (f.TLSKey == "") {
		return errors.New("--tls-cert and --tls-key go together")
	}
	return nil
}

// A network is a range of addresses, or one.
type network netip.Prefix

func (n *network) UnmarshalText(text []byte) error {
	written := strings.TrimSpace(string(text))
	prefix, err := netip.ParsePrefix(written)
	if address, bad := netip.ParseAddr(written); bad == nil {
		prefix, err = address.Unmap().Prefix(address.Unmap().BitLen())
	}
	if err != nil {
		return errors.New("write an address or a range, such as 10.0.0.0/8")
	}
	*n = network(prefix)
	return nil
}

func prefixes(networks []network) (all []netip.Prefix) {
	for _, n := range networks {
		all = append(all, netip.Prefix(n))
	}
	return all
}

// listen blames the flag that gave the address.
func listen(ctx context.Context, flag, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	switch {
	case err == nil:
		return listener, nil
	case errors.Is(err, syscall.EADDRINUSE):
		return nil, fmt.Errorf("%s is in use: stop what is serving there, or choose another address with %s", address, flag)
	case errors.Is(err, os.ErrPermission):
		return nil, fmt.Errorf("you may not listen on %s: choose a port above 1023 with %s", address, flag)
	}
	return nil, fmt.Errorf("%w; give %s as HOST:PORT, such as 127.0.0.1:7420", err, flag)
}

func urlOf(address net.Addr, secure bool) string {
	scheme := "http://"
	if secure {
		scheme = "https://"
	}
	if tcp, ok := address.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return scheme + "localhost:" + strconv.Itoa(tcp.Port)
	}
	return scheme + address.String()
}

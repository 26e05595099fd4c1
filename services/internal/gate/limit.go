package gate

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/rate"
	"github.com/waystone-games/waystone/internal/store"
)

// Limits are each server's own. The zero Limits allow everything.
type Limits struct {
	// Account is for each player's calls. Staff and keys have only Address.
	Account rate.Limit
	// Address is for all calls from one IPv4 address or IPv6 /64, and SignIn for those of them that show or ask for credentials.
	Address, SignIn rate.Limit
	// TrustedProxies are the peers whose X-Forwarded-For is believed.
	TrustedProxies []netip.Prefix
	// MaxCalls bounds the calls that are being worked on, and MaxStreams the streams and long polls.
	MaxCalls, MaxStreams int
	// CallTimeout is how long a player's call may be worked on.
	CallTimeout time.Duration
}

type limiter struct {
	accounts           *rate.Limiter[uuid.UUID]
	addresses, signIns *rate.Limiter[[16]byte]
	proxies            []netip.Prefix
}

func newLimiter(l Limits) *limiter {
	return &limiter{rate.NewLimiter[uuid.UUID](l.Account), rate.NewLimiter[[16]byte](l.Address), rate.NewLimiter[[16]byte](l.SignIn), l.TrustedProxies}
}

// admitAddress comes before the token is looked up, so that it bounds that work too.
func (l *limiter) admitAddress(address netip.Addr, rule *pb.Access, now time.Time) error {
	if wait := l.addresses.Take(address.As16(), now); wait > 0 {
		return rate.Refusal("calls from this address", wait)
	}
	if rule.GetSignInLimit() {
		if wait := l.signIns.Take(address.As16(), now); wait > 0 {
			return rate.Refusal("sign-ins from this address", wait)
		}
	}
	return nil
}

func (l *limiter) admitAccount(session *store.Session, now time.Time) error {
	if session != nil && session.Staff == nil {
		if wait := l.accounts.Take(session.Account, now); wait > 0 {
			return rate.Refusal("calls for this account", wait)
		}
	}
	return nil
}

// addressOf returns where a call comes from, with an IPv6 address cut to the /64 that one household has.
func (l *limiter) addressOf(peer string, header http.Header) netip.Addr {
	address := parseAddress(peer)
	if l.trusts(address) {
		address = l.forwardedFor(address, header.Values("X-Forwarded-For"))
	}
	if address.Is6() {
		network, _ := address.Prefix(64) // It has the bits.
		return network.Addr()
	}
	return address
}

// forwardedFor reads from the right, since each proxy appends its peer and the rest is the client's own word.
func (l *limiter) forwardedFor(proxy netip.Addr, lines []string) netip.Addr {
	for _, line := range slices.Backward(lines) {
		for line != "" {
			comma := strings.LastIndexByte(line, ',')
			hop := parseAddress(strings.TrimSpace(line[comma+1:]))
			switch {
			case !hop.IsValid():
				return proxy
			case !l.trusts(hop):
				return hop
			}
			proxy, line = hop, line[:max(comma, 0)]
		}
	}
	return proxy
}

func (l *limiter) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(l.proxies, func(p netip.Prefix) bool { return p.Contains(address) })
}

// parseAddress takes one with a port or without.
func parseAddress(text string) netip.Addr {
	withPort, err := netip.ParseAddrPort(text)
	address := withPort.Addr()
	if err != nil {
		address, _ = netip.ParseAddr(text)
	}
	return address.Unmap().WithZone("")
}

package gate

import (
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/waystone-games/waystone/internal/rate"
	"github.com/waystone-games/waystone/internal/store"
)

func TestOnlyTrustedProxiesSayWhereACallIsFrom(t *testing.T) {
	t.Parallel()
	l := newLimiter(Limits{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("fd00::1/128")}})
	for _, tc := range []struct{ peer, forwarded, want string }{
		{"203.0.113.7:9", "198.51.100.1", "203.0.113.7"},
		{"10.0.0.1:9", "", "10.0.0.1"},
		{"10.0.0.1:9", "198.51.100.1", "198.51.100.1"},
		{"10.0.0.1:9", "192.0.2.66, 198.51.100.1,10.0.0.2", "198.51.100.1"},
		{"10.0.0.1:9", "192.0.2.66\n198.51.100.1:4711\n10.0.0.2", "198.51.100.1"},
		{"10.0.0.1:9", "192.0.2.66, unknown, 10.0.0.2", "10.0.0.2"},
		{"10.0.0.1:9", "10.0.0.3, 10.0.0.2", "10.0.0.3"},
		{"[::ffff:10.0.0.1]:9", "::ffff:198.51.100.1", "198.51.100.1"},
		{"[fd00::1]:9", "[2001:db8:1:2:3:4:5:6]:4711", "2001:db8:1:2::"},
		{"[fd00::2]:9", "198.51.100.1", "fd00::"},
		{"[fe80::9%eth0]:9", "", "fe80::"},
	} {
		if got := l.addressOf(tc.peer, http.Header{"X-Forwarded-For": strings.Split(tc.forwarded, "\n")}); got.String() != tc.want {
			t.Errorf("from %s for %q: got %s, want %s", tc.peer, tc.forwarded, got, tc.want)
		}
	}
}

// BenchmarkLimits measures all that the limits add to a call, for 64 players at one address.
func BenchmarkLimits(b *testing.B) {
	ample := rate.Limit{Count: 1e9, Period: time.Second}
	l, header, sessions := newLimiter(Limits{Account: ample, Address: ample}), http.Header{}, make([]store.Session, 64)
	for i := range sessions {
		sessions[i].Account = uuid.UUID{byte(i)}
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		now := time.Now().Truncate(time.Millisecond)
		if l.admitAddress(l.addressOf("127.0.0.1:54321", header), nil, now) != nil || l.admitAccount(&sessions[i%len(sessions)], now) != nil {
			b.Fatal("a call was refused")
		}
	}
}

package webhook

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A Guard keeps webhooks off the operator's own networks. It lists the ranges that they may reach
// all the same. The zero Guard allows only the public internet.
type Guard []netip.Prefix

// special are the ranges that IANA's registries mark as not globally reachable, and those that
// tunnel to an IPv4 address, as far as netip does not know them.
var special = prefixes(
	"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "198.18.0.0/15",
	"198.51.100.0/24", "203.0.113.0/24", "240.0.0.0/4",
	"2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20",
)

var (
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
)

func prefixes(texts ...string) (all []netip.Prefix) {
	for _, text := range texts {
		all = append(all, netip.MustParsePrefix(text))
	}
	return all
}

func within(ranges []netip.Prefix, ip netip.Addr) bool {
	return slices.ContainsFunc(ranges, func(p netip.Prefix) bool { return p.Contains(ip) })
}

// CheckAddress refuses an address that is neither public nor allowed.
func (g Guard) CheckAddress(ip netip.Addr) error {
	if ip = ip.Unmap().WithZone(""); nat64.Contains(ip) {
		ip, _ = netip.AddrFromSlice(ip.AsSlice()[12:])
	}
	public := ip.IsGlobalUnicast() && !ip.IsPrivate() && !within(special, ip) && (ip.Is4() || globalIPv6.Contains(ip))
	if public || within(g, ip) {
		return nil
	}
	return fmt.Errorf("%s is not a public address; the server's --webhook-allow can admit it", ip)
}

// CheckURL refuses what can be seen to be wrong without looking a name up. Names are checked each
// time that they are dialled, since their addresses can change.
func (g Guard) CheckURL(text string) error {
	u, err := url.Parse(text)
	unseen := strings.ContainsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }) // Parse allows them in a fragment.
	if err != nil || (u.Scheme != "https" && u.Scheme != "http") || u.Hostname() == "" || unseen {
		return errors.New("must be a whole URL, such as https://example.com/hooks")
	}
	if _, err := strconv.ParseUint(u.Port(), 10, 16); err != nil && u.Port() != "" {
		return errors.New("has a port above 65535")
	}
	if u.User != nil {
		return errors.New("must hold no user or password; have the receiver verify the signature")
	}
	host := strings.ToLower(strings.TrimSuffix(u.Hostname(), "."))
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		host = "127.0.0.1"
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		return g.CheckAddress(ip)
	}
	return nil
}

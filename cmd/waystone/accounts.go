package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/waystone-games/waystone/internal/idtoken"
	"github.com/waystone-games/waystone/internal/mail"
	"github.com/waystone-games/waystone/internal/rate"
	"github.com/waystone-games/waystone/services"
)

type accountFlags struct {
	PublicURL   string           `placeholder:"URL" help:"Where players reach this server, such as https://play.example.com. Links in mail begin with it."`
	SMTPURL     string           `name:"smtp-url" placeholder:"URL" help:"The server that mails password resets: smtp://USER:PASSWORD@HOST:587, or smtps:// for TLS from the start."`
	MailFrom    string           `placeholder:"ADDRESS" help:"Whom that mail is from, such as \"My Game <help@example.com>\"."`
	OIDCClient  []idtoken.Client `name:"oidc-client" placeholder:"ISSUER=CLIENT_ID" help:"Let players sign in with the ID tokens that an OpenID Connect issuer gives to this client. Repeat it for more."`
	SessionLife time.Duration    `default:"720h" help:"How long a player's token lasts unless it is renewed."`

	AccountLimit  rate.Limit `default:"3000/10s" placeholder:"N/PERIOD" help:"The most calls for one player, or off (default: ${default})."`
	AddressLimit  rate.Limit `default:"100000/10s" placeholder:"N/PERIOD" help:"The most calls from one address, or off (default: ${default})."`
	SignInLimit   rate.Limit `default:"1000/2m" placeholder:"N/PERIOD" help:"The most sign-ins from one address, or off (default: ${default})."`
	PasswordLimit rate.Limit `default:"10/15m" placeholder:"N/PERIOD" help:"The most wrong passwords for one email from one address, or off. All addresses together get five times as many (default: ${default})."`
	TrustedProxy  []network  `placeholder:"CIDR" help:"Believe the X-Forwarded-For of a proxy at this address or in this range. Repeat it for more."`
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

// apply fills in the API's options. Links lead to the address that it listens on, unless it has a public one.
func (f *accountFlags) apply(o *services.Options, listening string) (err error) {
	o.PublicURL, o.OIDCClients = cmp.Or(strings.TrimRight(f.PublicURL, "/"), listening), f.OIDCClient
	o.Limits = services.Limits{Account: f.AccountLimit, Address: f.AddressLimit, SignIn: f.SignInLimit, TrustedProxies: prefixes(f.TrustedProxy)}
	switch public, err := url.Parse(o.PublicURL); {
	case err != nil, public.Scheme != "http" && public.Scheme != "https", !strings.EqualFold(o.PublicURL, public.Scheme+"://"+public.Host):
		return errors.New("--public-url must be a scheme and a host, such as https://play.example.com")
	case f.SessionLife < time.Minute:
		return errors.New("--session-life must be at least 1m")
	case f.SMTPURL == "":
		return nil
	case f.PublicURL == "" || f.MailFrom == "":
		return errors.New("--smtp-url needs --mail-from, and --public-url for the links that it sends")
	}
	if o.Mail, err = mail.New(f.SMTPURL, f.MailFrom); err != nil {
		return fmt.Errorf("--smtp-url and --mail-from: %w", err)
	}
	return nil
}

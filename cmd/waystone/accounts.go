package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/waystone-games/waystone/internal/idtoken"
	"github.com/waystone-games/waystone/internal/mail"
	"github.com/waystone-games/waystone/services"
)

type accountFlags struct {
	SMTPURL       string           `name:"smtp-url" placeholder:"URL" help:"The server that mails password resets: smtp://USER:PASSWORD@HOST:587, or smtps:// for TLS from the start."`
	MailFrom      string           `placeholder:"ADDRESS" help:"Whom that mail is from, such as \"My Game <help@example.com>\"."`
	OIDCClient    []idtoken.Client `name:"oidc-client" placeholder:"ISSUER=CLIENT_ID" help:"Let players sign in with the ID tokens that an OpenID Connect issuer gives to this client. May be repeated."`
	SessionLife   time.Duration    `default:"720h" placeholder:"DURATION" help:"How long a player's token lasts unless it is renewed (default: ${default})."`
	MaxCharacters int              `default:"10" placeholder:"N" help:"The most characters that one account may have (default: ${default})."`
}

// apply fills in the API's options. Links lead to publicURL, or else to the address that the server listens on.
func (f *accountFlags) apply(o *services.Options, publicURL, listening string) (err error) {
	o.PublicURL, o.OIDCClients = cmp.Or(strings.TrimRight(publicURL, "/"), listening), f.OIDCClient
	switch public, err := url.Parse(o.PublicURL); {
	case err != nil, public.Scheme != "http" && public.Scheme != "https", !strings.EqualFold(o.PublicURL, public.Scheme+"://"+public.Host):
		return errors.New("--public-url must be a scheme and a host, such as https://play.example.com")
	case f.MaxCharacters < 1:
		return errors.New("--max-characters must be at least 1")
	case f.SessionLife < time.Minute:
		return errors.New("--session-life must be at least 1m")
	case f.SMTPURL == "":
		return nil
	case publicURL == "" || f.MailFrom == "":
		return errors.New("--smtp-url needs --mail-from, and --public-url for the links that it sends")
	}
	if o.Mail, err = mail.New(f.SMTPURL, f.MailFrom); err != nil {
		return fmt.Errorf("--smtp-url and --mail-from: %w", err)
	}
	return nil
}

package mail_test

import (
	"strings"
	"testing"

	"github.com/waystone-games/waystone/internal/mail"
	"github.com/waystone-games/waystone/internal/mail/mailtest"
)

func TestMailGoesOnlyAsSecurelyAsTheURLSays(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		server         mailtest.Security
		url, to        string
		stranger, sent bool
	}{
		"STARTTLS":             {server: mailtest.StartTLS, url: "smtp://LOGIN@HOST", sent: true},
		"TLS":                  {server: mailtest.ImplicitTLS, url: "smtps://LOGIN@HOST/", sent: true},
		"a local relay":        {server: mailtest.NoTLS, url: "smtp://LOGIN@HOST?tls=off", sent: true},
		"no STARTTLS":          {server: mailtest.NoTLS, url: "smtp://LOGIN@HOST"},
		"an unknown authority": {server: mailtest.StartTLS, url: "smtp://LOGIN@HOST", stranger: true},
		"a wrong password":     {server: mailtest.StartTLS, url: "smtp://game:guess@HOST"},
		"no such mailbox":      {server: mailtest.StartTLS, url: "smtp://LOGIN@HOST", to: "gone"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, to := mailtest.New(t, tc.server), "ada@example.com"
			sender, err := mail.New(strings.NewReplacer("LOGIN", mailtest.Login, "HOST", server.Address).Replace(tc.url), "Café <help@game.example>")
			if err != nil {
				t.Fatal(err)
			}
			if !tc.stranger {
				sender.Roots = server.Roots
			}
			if tc.to != "" {
				to = tc.to + "@example.com"
			}
			switch err := sender.Send(t.Context(), to, "Hello", "a=b, à bientôt"); {
			case (err == nil) != tc.sent:
				t.Fatalf("Send = %v", err)
			case err != nil:
				if strings.Contains(err.Error(), to) || len(server.Inbox) > 0 {
					t.Errorf("Send = %v, with %d messages taken", err, len(server.Inbox))
				}
			default:
				if got := server.Next(t); got.To != to || got.Header.Get("Subject") != "Hello" || strings.TrimSpace(got.Text) != "a=b, à bientôt" {
					t.Errorf("the server took %+v", got)
				}
			}
		})
	}
}

func TestABadURLIsRefusedWithoutItsPassword(t *testing.T) {
	t.Parallel()
	for _, url := range []string{"", "mail.example.com:587", "https://u:secret@h", "smtp://u:secret%zz@h", "smtp://u:secret/x@h", "smtp://u:secret@h:99999", "smtps://u:secret@h?tls=off"} {
		if _, err := mail.New(url, "help@game.example"); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("New(%q) = %v", url, err)
		}
	}
}

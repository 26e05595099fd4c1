package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/hex"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/proto"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	"github.com/waystone-games/waystone/internal/apptest"
)

func get(t *testing.T, url string) (status int, body string) {
	t.Helper()
	reply, err := http.DefaultClient.Do(apptest.Must(http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil))(t))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = reply.Body.Close() }()
	return reply.StatusCode, string(apptest.Must(io.ReadAll(reply.Body))(t))
}

func newCharacter(t *testing.T, player *apptest.Client) *pb.Character {
	t.Helper()
	return apptest.Must(player.Character.CreateCharacter(t.Context(), &pb.CreateCharacterRequest{PackId: "emberfall", Name: "Wren"}))(t).GetCharacter()
}

func TestMetricsAndProfilesAreOnThePrivatePortAlone(t *testing.T) {
	t.Parallel()
	s := start(t, command(t, "serve", "--database-url="+apptest.Database(t), "--metrics-listen=127.0.0.1:0"))
	private := s.await(t, `Metrics +(\S+)/metrics`)
	player := apptest.SignIn(t, s.url, "a counted device")
	id := newCharacter(t, player).GetId()
	apptest.Must((&fidget{token: player.Token, id: id}).act(t, s.url, 0))(t)
	apptest.Refused(player.Hunt.StartHunt(t.Context(), &pb.StartHuntRequest{}))(t, "INVALID_REQUEST")
	apptest.Must(player.Event.StreamEvents(t.Context(), &pb.StreamEventsRequest{CharacterId: id}))(t).Receive()
	get(t, s.url+"/waystone.v1.HuntService/Invented")

	_, metrics := get(t, private+"/metrics")
	for _, want := range []string{
		`waystone_calls_total{code="ok",procedure="/waystone.v1.CharacterService/UnequipItem",reason=""} 1`,
		`waystone_calls_total{code="invalid_argument",procedure="/waystone.v1.HuntService/StartHunt",reason="INVALID_REQUEST"} 1`,
		`waystone_call_duration_seconds_count{procedure="/waystone.v1.CharacterService/UnequipItem"} 1`,
		"waystone_calls_in_progress 0", "waystone_streams_in_progress 1", "waystone_actions_total 1", "waystone_shared_changes_total 1",
		`waystone_cache_entries{cache="characters"} 1`, `waystone_database_connections{state="idle"}`, "go_goroutines ",
	} {
		if !strings.Contains(metrics, "\n"+want) {
			t.Errorf("the metrics lack %s", want)
		}
	}
	if strings.Contains(metrics, "Invented") {
		t.Error("a caller made a series")
	}
	manual := string(apptest.Must(os.ReadFile("../../docs/operating.md"))(t))
	for line := range strings.Lines(metrics) {
		if strings.HasPrefix(line, "# TYPE waystone_") && !strings.Contains(manual, "`"+strings.Fields(line)[2]+"`") {
			t.Errorf("docs/operating.md lacks %s", strings.Fields(line)[2])
		}
	}
	for address, want := range map[string]int{
		private + "/debug/pprof/heap": 200, private + "/debug/pprof/cmdline": 404, s.url + "/debug/pprof/heap": 404, s.url + "/metrics": 404,
	} {
		if got, _ := get(t, address); got != want {
			t.Errorf("%s gave %d, want %d", address, got, want)
		}
	}
}

func TestCallsReachACollectorAsPartOfTheCallersTrace(t *testing.T) {
	t.Parallel()
	exports := make(chan []byte, 100)
	sink := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		exports <- body
	}))
	defer sink.Close()
	cmd := command(t, "serve", "--database-url="+apptest.Database(t))
	cmd.Env = append(cmd.Env, "OTEL_EXPORTER_OTLP_ENDPOINT="+sink.URL, "OTEL_SERVICE_NAME=my-game")
	s := start(t, cmd)
	const traceID, parentID = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"
	stranger := apptest.Dial(s.url, "", "Traceparent", "00-"+traceID+"-"+parentID+"-01")
	apptest.Refused(stranger.Character.ListCharacters(t.Context(), &pb.ListCharactersRequest{}))(t, "NOT_SIGNED_IN")
	s.stop(t)

	if len(exports) != 1 {
		t.Fatalf("the collector got %d exports", len(exports))
	}
	var export collector.ExportTraceServiceRequest
	apptest.Must(0, proto.Unmarshal(<-exports, &export))(t)
	span, text := export.GetResourceSpans()[0].GetScopeSpans()[0].GetSpans()[0], prototext.Format(&export)
	if span.GetName() != "waystone.v1.CharacterService/ListCharacters" || hex.EncodeToString(span.GetTraceId()) != traceID ||
		hex.EncodeToString(span.GetParentSpanId()) != parentID || !strings.Contains(text, "NOT_SIGNED_IN") || !strings.Contains(text, "my-game") {
		t.Errorf("the collector got %s", text)
	}
}

func TestAStoppingServerIsUnreadyWhileItStillServes(t *testing.T) {
	t.Parallel()
	s := start(t, command(t, "serve", "--database-url="+apptest.Database(t), "--drain-delay=1h"))
	defer func() { _ = s.Process.Kill() }()
	if status, _ := get(t, s.url+"/healthz"); status != http.StatusOK {
		t.Fatalf("/healthz gave %d", status)
	}
	apptest.Must(0, s.Cancel())(t)
	for status := http.StatusOK; status != http.StatusServiceUnavailable; status, _ = get(t, s.url+"/healthz") {
		time.Sleep(5 * time.Millisecond)
	}
	if status, _ := get(t, s.url+"/livez"); status != http.StatusOK {
		t.Errorf("/livez gave %d", status)
	}
	player := apptest.SignIn(t, s.url, "a late device")
	apptest.Must((&fidget{token: player.Token, id: newCharacter(t, player).GetId()}).act(t, s.url, 0))(t)
}

// issue writes a new self-signed pair into a folder, and returns what trusts it alone.
func issue(t *testing.T, dir string) *tls.Config {
	key := apptest.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(t)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(time.Hour)}
	der := apptest.Must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))(t)
	for name, block := range map[string]*pem.Block{
		"cert.pem": {Type: "CERTIFICATE", Bytes: der},
		"key.pem":  {Type: "PRIVATE KEY", Bytes: apptest.Must(x509.MarshalPKCS8PrivateKey(key))(t)},
	} {
		apptest.Must(0, os.WriteFile(filepath.Join(dir, name), pem.EncodeToMemory(block), 0o600))(t)
	}
	trust := &tls.Config{RootCAs: x509.NewCertPool()}
	trust.RootCAs.AddCert(apptest.Must(x509.ParseCertificate(der))(t))
	return trust
}

func TestTLSServesEveryProtocolAndTakesUpANewCertificate(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	first := issue(t, dir)
	s := start(t, command(t, "serve", "--database-url="+apptest.Database(t), "--tls-cert", filepath.Join(dir, "cert.pem"), "--tls-key", filepath.Join(dir, "key.pem")))
	code := s.await(t, `https://\S+/console/setup\?code=(\S+)`)
	callGRPC := func(trust *tls.Config) error {
		conn := apptest.Must(grpc.NewClient(strings.TrimPrefix(s.url, "https://"), grpc.WithTransportCredentials(credentials.NewTLS(trust))))(t)
		defer func() { _ = conn.Close() }()
		return conn.Invoke(t.Context(), "/waystone.v1.PackService/ListPacks", new(pb.ListPacksRequest), new(pb.ListPacksResponse))
	}
	apptest.Must(0, callGRPC(first))(t)

	form := url.Values{"code": {code}, "email": {"ada@example.com"}, "password": {apptest.Password}}
	req := apptest.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, s.url+"/console/setup", strings.NewReader(form.Encode())))(t)
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	reply, err := (&http.Transport{TLSClientConfig: first, DisableKeepAlives: true}).RoundTrip(req)
	if err != nil {
		t.Fatal(err)
	}
	_ = reply.Body.Close()
	if cookies := reply.Cookies(); len(cookies) == 0 || !cookies[0].Secure {
		t.Errorf("signing up gave %s, with the cookies %v", reply.Status, cookies)
	}

	apptest.Must(0, os.WriteFile(filepath.Join(dir, "key.pem"), []byte("half written"), 0o600))(t)
	apptest.Must(0, callGRPC(first))(t)
	apptest.Must(0, callGRPC(issue(t, dir)))(t)
	if callGRPC(first) == nil {
		t.Error("the old certificate is still served")
	}
}

func TestVersion(t *testing.T) {
	t.Parallel()
	for _, arg := range []string{"version", "--version"} {
		if got := waystone(t, arg); got != (outcome{out: "waystone " + version() + "\n"}) {
			t.Errorf("%s gave %+v", arg, got)
		}
	}
}

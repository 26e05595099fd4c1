package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"connectrpc.com/connect"

	pb "github.com/waystone-games/waystone/gen/waystone/v1"
	rpc "github.com/waystone-games/waystone/gen/waystone/v1/waystonev1connect"
	"github.com/waystone-games/waystone/internal/pack"
	"github.com/waystone-games/waystone/internal/pack/jsontree"
	"github.com/waystone-games/waystone/internal/pack/schema"
)

// listedChanges is how many documents a pull or a push names.
const listedChanges = 30

type remoteFlags struct {
	Server string `default:"http://127.0.0.1:7420" placeholder:"URL" help:"The server (default: ${default})."`
	Key    string `placeholder:"KEY" help:"An API key, from 'waystone keys create'. Prefer the variable, which other users cannot see."`
}

// A remote is a server's drafts.
type remote struct {
	rpc.AuthoringServiceClient
	url string
}

func (f remoteFlags) dial() (remote, error) {
	server, err := serverURL(f.Server)
	if err != nil {
		return remote{}, err
	}
	address := server.String()
	key := strings.TrimSpace(f.Key)
	if key == "" {
		return remote{}, errors.New("give an API key in WAYSTONE_KEY or --key; 'waystone keys create' makes one")
	}
	sign := connect.UnaryInterceptorFunc(func(next connect.UnaryFunc) connect.UnaryFunc {
		return func(ctx context.Context, req connect.AnyRequest) (connect.AnyResponse, error) {
			req.Header().Set("Authorization", "Bearer "+key)
			return next(ctx, req)
		}
	})
	return remote{rpc.NewAuthoringServiceClient(http.DefaultClient, address, connect.WithInterceptors(sign), connect.WithReadMaxBytes(pack.MaxPackBytes)), address}, nil
}

func serverURL(typed string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimRight(strings.TrimSpace(typed), "/"))
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" || u.User != nil {
		return nil, errors.New("give --server as a URL with no password, such as https://games.example.com")
	}
	return u, nil
}

// explain words a failed call for someone at a terminal.
func (r remote) explain(err error) error {
	failed, ok := errors.AsType[*connect.Error](err)
	if !ok {
		return err
	}
	switch message := oneLine(failed.Message()); failed.Code() {
	case connect.CodeUnauthenticated:
		return fmt.Errorf("%s does not know this key; 'waystone keys create' makes one", r.url)
	case connect.CodePermissionDenied:
		return fmt.Errorf("the key's scope is too narrow: %s", message)
	case connect.CodeUnavailable:
		return fmt.Errorf("cannot reach %s (%s); start it, or name another with --server", r.url, message)
	case connect.CodeUnimplemented, connect.CodeUnknown:
		return fmt.Errorf("%s does not answer as a Waystone server does (%s); check --server", r.url, message)
	default:
		return errors.New(message)
	}
}

// draft returns a pack's draft without its assets' data, and the fingerprint of the files last pushed to it.
func (r remote) draft(ctx context.Context, packID string) (draft *pack.Source, pushed pack.Fingerprint, err error) {
	reply, err := r.ExportDraft(ctx, &pb.ExportDraftRequest{PackId: packID})
	if err != nil {
		return nil, nil, err
	}
	draft = &pack.Source{Assets: pack.AssetsOf(reply.GetAssetHashes())}
	for _, doc := range reply.GetDocuments() {
		if schema.Content().Collection(doc.GetCollection()) == nil {
			return nil, nil, fmt.Errorf("the draft has the collection %q, which this version of waystone does not know", doc.GetCollection())
		}
		tree, err := jsontree.Parse([]byte(doc.GetJson()))
		if err != nil {
			return nil, nil, fmt.Errorf("the server sent a malformed document in %s: %w", doc.GetCollection(), err)
		}
		draft.Documents = append(draft.Documents, pack.NewDocument(pack.Address{Collection: doc.GetCollection(), Key: doc.GetKey()}, tree.Compact()))
	}
	return draft, reply.GetPushed(), nil
}

// download returns an asset with its data.
func (r remote) download(ctx context.Context, wanted pack.Asset) (pack.Asset, error) {
	if _, err := pack.MediaType(wanted.Path); err != nil {
		return wanted, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, r.url+"/assets/"+url.PathEscape(wanted.Hash), nil)
	if err != nil {
		return wanted, err
	}
	reply, err := http.DefaultClient.Do(req)
	if err != nil {
		return wanted, err
	}
	defer func() { _ = reply.Body.Close() }()
	data, err := io.ReadAll(io.LimitReader(reply.Body, pack.MaxFileBytes))
	if err != nil {
		return wanted, err
	}
	asset, err := pack.NewAsset(wanted.Path, data)
	if err == nil && asset.Hash != wanted.Hash {
		err = fmt.Errorf("the server did not send the picture %q (%s)", wanted.Path, reply.Status)
	}
	return asset, err
}

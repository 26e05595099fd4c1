package gate

import (
	"net/http"
	"sync"
	"time"
)

// WrapPlain puts the limits on load and time on a handler that is not an RPC's. The handler must
// be done with the database by the time that it writes its header.
func (g *Gate) WrapPlain(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !g.calls.take() {
			w.Header().Set("Retry-After", "1")
			http.Error(w, errOverloaded.Error(), http.StatusServiceUnavailable)
			return
		}
		free := sync.OnceFunc(g.calls.free)
		defer free()
		var working deadline
		defer working.end()
		next.ServeHTTP(plainResponse{w, free}, r.WithContext(working.begin(r.Context(), time.Now(), g.options.Limits.CallTimeout)))
	})
}

// A plainResponse gives its slot back before it waits for its reader.
type plainResponse struct {
	http.ResponseWriter
	free func()
}

func (r plainResponse) WriteHeader(status int) {
	r.free()
	r.ResponseWriter.WriteHeader(status)
}

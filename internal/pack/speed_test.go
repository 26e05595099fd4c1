package pack

import (
	"encoding/json"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/waystone-games/waystone/internal/pack/packtest"
)

// BenchmarkCheck reads and checks a pack, and compares that with decoding its JSON into an any.
func BenchmarkCheck(b *testing.B) {
	for _, documents := range []int{1000, 10_000, 50_000, 100_000} {
		b.Run(fmt.Sprint(documents), func(b *testing.B) {
			files := packtest.LargeRealm(b, documents)
			if errs := Check(Read(files)).Errors(); len(errs) > 0 {
				b.Fatal(errs[0])
			}
			var decoding time.Duration
			b.ReportAllocs()
			for b.Loop() {
				Check(Read(files))
				b.StopTimer()
				runtime.GC()
				start := time.Now()
				for name, f := range files {
					if isJSON(name) && json.Unmarshal(f.Data, new(any)) != nil {
						b.Fatal(name, "is not plain JSON")
					}
				}
				decoding += time.Since(start)
				b.StartTimer()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(decoding), "x-json")
		})
	}
}

package play

import (
	"strconv"
	"testing"
)

func TestCatalogCacheForgetsTheLeastRecentlyUsed(t *testing.T) {
	var cache catalogCache
	key := func(n int) catalogKey { return catalogKey{releaseHash: strconv.Itoa(n)} }
	for n := range maxCachedCatalogs + 1 {
		cache.put(key(n), new(catalog))
		cache.get(key(0))
	}
	for n := range maxCachedCatalogs + 1 {
		if kept, want := cache.get(key(n)) != nil, n != 1; kept != want {
			t.Errorf("catalogue %d: kept is %t, want %t", n, kept, want)
		}
	}
}

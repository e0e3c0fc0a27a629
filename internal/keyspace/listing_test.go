package keyspace

import (
	"strconv"
	"testing"
	"time"
)

func TestListingsThatOverflowStillCoverEveryName(t *testing.T) {
	const names, maxBytes = 3000, 8 << 10
	seen, passes := map[string]int{}, 0
	for bucket := uint64(0); bucket < buckets; passes++ {
		l := &listing{pattern: []byte("*"), from: bucket, to: buckets, maxBytes: maxBytes}
		for i := range names {
			name := []byte(strconv.Itoa(i))
			l.offer(name, name)
		}
		if l.finish(); l.bytes() > maxBytes {
			t.Fatalf("a listing of %d bytes", l.bytes())
		}
		for bucket < l.to {
			items, next := l.page(bucket, 7)
			for name := range items {
				seen[string(name)]++
			}
			bucket = next
		}
	}
	for i := range names {
		if times := seen[strconv.Itoa(i)]; times != 1 {
			t.Fatalf("%d came %d times", i, times)
		}
	}
	if passes < 2 || passes > 10 {
		t.Errorf("%d passes", passes)
	}
}

func TestOnlyAnIdleListingMakesRoom(t *testing.T) {
	var kept Listings
	first, second := listingName{ticket: 1}, listingName{ticket: 2}
	large := &listing{to: buckets, items: make([]byte, keptBytes/2+1)}
	if !kept.keep(first, large) || kept.keep(second, large) || kept.find(first, 0) == nil {
		t.Fatal("a scan in progress was pushed out, or the bound passed")
	}
	kept.byName[first].used = time.Now().Add(-2 * crowdedTime)
	if !kept.keep(second, large) || kept.find(first, 0) != nil {
		t.Fatal("an idle listing kept its room")
	}
	if kept.forget(second); kept.bytes != 0 {
		t.Errorf("%d bytes are still counted", kept.bytes)
	}
}

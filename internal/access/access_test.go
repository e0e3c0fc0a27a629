package access

import (
	"net/netip"
	"path"
	"testing"
	"time"
)

func TestPatternsAgreeWithPathMatch(t *testing.T) {
	texts := []string{""}
	for i := 0; len(texts[i]) < 5; i++ {
		texts = append(texts, texts[i]+"a", texts[i]+"b", texts[i]+"*")
	}
	for _, pattern := range texts {
		for _, id := range texts {
			if want, _ := path.Match(pattern, id); matches(pattern, id) != want {
				t.Fatalf("%q against %q: want %t", pattern, id, want)
			}
		}
	}
}

func TestAThrottleForgetsOnlyTheQuiet(t *testing.T) {
	throttle := NewThrottle(Rates{Anonymous: 1}, func() time.Time { return time.Unix(1, 0) })
	loud, passing := netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("10.0.0.0")
	for i := range visitorsKept + 100 {
		if passing = passing.Next(); throttle.Admit(Caller{}, passing) != nil {
			t.Fatalf("the first request of %v was refused", passing)
		}
		if i%100 == 0 && (throttle.Admit(Caller{}, loud) == nil) != (i == 0) {
			t.Fatalf("after %d other addresses, one that never paused is misjudged", i)
		}
	}
	if kept := throttle.visitors.Len(); kept != visitorsKept {
		t.Errorf("%d addresses are kept", kept)
	}
}

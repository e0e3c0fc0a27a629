package webhook

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

func TestAReceiverThatTimedOutGetsOneRequestAtATime(t *testing.T) {
	release := make(chan struct{})
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-release }))
	defer receiver.Close()
	defer close(release)
	defer func(usual time.Duration) { client.Timeout = usual }(client.Timeout)
	client.Timeout = 20 * time.Millisecond

	var list watchlist
	hook := Hook{URL: receiver.URL}
	if err := list.guard(hook.URL, func() error { return hook.send(t.Context(), "msg", nil, 0) }); err == nil {
		t.Fatal("the request did not time out")
	}
	// second returns what becomes of a request during one that is answered.
	second := func() (err error) {
		_ = list.guard(hook.URL, func() error {
			err = list.guard(hook.URL, func() error { return nil })
			return nil
		})
		return err
	}
	if err := second(); !errors.Is(err, errStillHanging) {
		t.Errorf("a second request after a timeout gave %v", err)
	}
	if err := second(); err != nil {
		t.Errorf("a second request after an answer gave %v", err)
	}
}

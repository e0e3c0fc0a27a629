package webhook

import (
	"errors"
	"os"
	"sync"
)

var errStillHanging = errors.New("not sent: the receiver has timed out, and has yet to answer another message")

// watchlist holds the addresses whose last request timed out. Each gets one
// request at a time, so that it cannot take every worker from the other hooks.
type watchlist struct{ turns sync.Map } // address to *sync.Mutex

var hanging watchlist

// guard calls send, unless the address is listed and another call is under way.
func (w *watchlist) guard(address string, send func() error) error {
	if listed, ok := w.turns.Load(address); ok {
		turn := listed.(*sync.Mutex)
		if !turn.TryLock() {
			return errStillHanging
		}
		defer turn.Unlock()
	}
	err := send()
	if os.IsTimeout(err) {
		w.turns.LoadOrStore(address, new(sync.Mutex))
	} else {
		w.turns.Delete(address)
	}
	return err
}

// Package guard holds what a board's guards know: its secret, what each member
// has used of its limits, and the suspicious scores that wait for an admin.
package guard

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/laurel/laurel/internal/board"
	"github.com/laurel/laurel/internal/limit"
	"github.com/laurel/laurel/internal/problem"
	"github.com/laurel/laurel/internal/store"
)

// maxAge is how long after its time a signed submission is still taken.
const maxAge = 5 * time.Minute

// ReplayWindow is how long the id of a signed submission must be remembered: it
// may be dated ahead, and its replay may go to a node whose clock is behind.
const ReplayWindow = maxAge + 2*limit.ClockSkew

// Verify checks the signature of s, whose checked form is u and whose ids are valid. The server's time is now.
func Verify(r store.Reader, boardID string, s *board.Submission, u *board.Update, now int64) error {
	switch {
	case s.Signature == nil:
		return forbidden("board %q takes only signed scores, and this one has no signature", boardID)
	case s.RequestID == nil || s.Ephemeral || !s.Dated:
		return forbidden("a signed score needs at and id, not ephemeral_id: they keep it from being replayed")
	}
	keys := keyringOf(r, boardID)
	if keys == nil {
		return forbidden("board %q has no secret yet: an admin makes one by asking for it", boardID)
	}
	if !keys.current.signed(boardID, s, u) && (now >= keys.PreviousUntil || !keys.previous.signed(boardID, s, u)) {
		return forbidden("the signature does not match: the score was altered, or signed with another secret or over another text")
	}
	u.Verified = true
	return nil
}

// CheckFresh refuses an update to a signed board that Verify has not passed, or that is too old.
func CheckFresh(boardID string, u *board.Update, now int64) error {
	switch {
	case !u.Verified:
		return forbidden("board %q takes only signed scores, and this way of writing carries no signature: submit over HTTP", boardID)
	case u.At < now-int64(maxAge):
		return forbidden("the signed score is stale: its at is more than %v behind the server's clock", maxAge)
	}
	return nil
}

func forbidden(format string, args ...any) error {
	return problem.New(problem.Forbidden, format, args...)
}

// verifier checks signatures with one secret. It reuses its HMACs, which cost more to set up than to run.
type verifier struct {
	secret []byte
	idle   sync.Pool
}

type workspace struct {
	mac  hash.Hash
	text []byte
}

func (v *verifier) signed(boardID string, s *board.Submission, u *board.Update) bool {
	var claimed [sha256.Size]byte
	if len(s.Signature) != hex.EncodedLen(len(claimed)) {
		return false
	}
	if _, err := hex.Decode(claimed[:], s.Signature); err != nil {
		return false
	}
	w, reused := v.idle.Get().(*workspace)
	if !reused {
		w = &workspace{mac: hmac.New(sha256.New, v.secret)}
	}
	defer v.idle.Put(w)
	w.text = appendSignedText(w.text[:0], boardID, s, u)
	w.mac.Reset()
	w.mac.Write(w.text)
	return hmac.Equal(w.mac.Sum(w.text[:0]), claimed[:])
}

// appendSignedText adds one line for each value. Checked values hold no line break, so no two submissions share a text.
func appendSignedText(dst []byte, boardID string, s *board.Submission, u *board.Update) []byte {
	dst = line(line(dst, "laurel-score-1"), boardID)
	dst = line(line(line(dst, s.Member), s.Partition), s.RequestID)
	dst = append(strconv.AppendInt(dst, u.At, 10), '\n')
	dst = line(line(line(dst, s.Operator), u.Meta), s.Score)
	if len(s.Fields) == 0 {
		return dst
	}
	fields := append(make([]board.NamedNumber, 0, limit.Fields), s.Fields...)
	slices.SortFunc(fields, func(a, b board.NamedNumber) int { return bytes.Compare(a.Name, b.Name) })
	for _, f := range fields {
		dst = line(append(append(dst, f.Name...), '='), f.Number)
	}
	return dst
}

func line[T ~string | []byte](dst []byte, value T) []byte { return append(append(dst, value...), '\n') }

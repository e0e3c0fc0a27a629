package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// Signed returns a Board that passes each submission without a Signature through [Sign].
func (b Board) Signed(secret string) Board {
	b.secret = secret
	return b
}

// Sign returns s with its signature for a board, and with a new ID and the present time
// if it had none. Any other change to it from then on, such as a Partition, makes it fail.
func Sign(secret, boardID string, s Submission) Submission {
	if s.ID == "" {
		s.ID = rand.Text()
	}
	if s.At.IsZero() {
		s.At = time.Now()
	}
	var meta bytes.Buffer
	if json.Compact(&meta, s.Meta) != nil || meta.String() == "null" {
		meta.Reset() // meta that is not JSON is refused when it is sent
	}
	text := fmt.Appendf(nil, "laurel-score-1\n%s\n%s\n%s\n%s\n%d\n%s\n%s\n%s\n",
		boardID, s.Member, s.Partition, s.ID, s.At.UnixNano(), s.Operator, meta.Bytes(), s.Score)
	for _, v := range slices.SortedFunc(slices.Values(s.Fields), func(a, b Value) int { return cmp.Compare(a.Field, b.Field) }) {
		text = fmt.Appendf(text, "%s=%s\n", v.Field, v.Number)
	}
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(text)
	s.Signature = hex.EncodeToString(mac.Sum(nil))
	return s
}

type secretReply struct{ Secret string }

// Secret returns the secret that signs the board's scores, which is made when it is first asked for.
func (b Board) Secret(ctx context.Context) (string, error) {
	reply, err := call[secretReply](ctx, b.client, b.request(http.MethodGet, "secret"))
	return reply.Secret, err
}

// SetSecret replaces the board's secret, with a random one if secret is empty, and returns it.
// The old one stays good for overlap.
func (b Board) SetSecret(ctx context.Context, secret string, overlap time.Duration) (string, error) {
	r := b.request(http.MethodPut, "secret")
	r.body = appendString([]byte(`{"overlap":`), overlap.String())
	if secret == "" {
		r.repeat = ifUnheard // a second random one would end the overlap of the secret in use
	} else {
		r.body = appendString(append(r.body, `,"secret":`...), secret)
	}
	r.body = append(r.body, '}')
	reply, err := call[secretReply](ctx, b.client, r)
	return reply.Secret, err
}
